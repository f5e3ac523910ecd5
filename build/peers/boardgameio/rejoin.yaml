server: node server.js
upstream: http://127.0.0.1:${PORT}
grace: forever
client: node client.js
witness: true
