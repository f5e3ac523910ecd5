server: node --experimental-websocket server.js 0.18 30000
upstream: http://127.0.0.1:${PORT}
grace: 30s
client: node client.js 0.18 plays
witness: true
