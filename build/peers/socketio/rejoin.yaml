server: node server.js 30000
upstream: http://127.0.0.1:${PORT}
grace: 30s
client: node client.js plays
witness: true
