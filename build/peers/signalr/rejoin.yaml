server: dotnet ../../bin/peers/signalr/Server.dll
upstream: http://127.0.0.1:${PORT}
grace: forever
client: node client.js
witness: true
