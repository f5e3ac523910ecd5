# How `rejoin check` runs your game. Commands and paths start from this file's folder.
# Each flag of `rejoin check` can be a line here, with _ for -. Flags win.

# Started afresh for each check, with a free port in PORT, so that the checks run side by side.
# Leave it out to check a server that is already running.
server: node server.js

# Where the server listens: ws, wss, http, https, tcp or udp.
upstream: ws://127.0.0.1:${PORT}

# How long the server holds a dropped player's slot, or forever.
grace: 30s

# A client that joins REJOIN_MATCH as REJOIN_PLAYER at REJOIN_URL, and keeps playing.
# Have it print this line, at least once a second, when an action of its player has taken effect:
#   REJOIN playing {"slot": "the game's name for their seat or character"}
client: node bot.js

# A second client in the same match. It is never dropped, and must play on.
# witness: true

# What the traffic is. By default it is recognised.
# protocol: generic

# What the server prints once it takes players. By default Rejoin waits for its port.
# ready: Listening on

# The silence after which the server gives a link up. Over UDP, stating it shortens past_grace.
# heartbeat_timeout: 10s

# Files, folders or patterns of cases, which run beside the built-in checks.
# cases: [cases]

# Known faults. They are still shown, and do not fail the run.
# allow:
#   - {check: half_open, finding: duplicate_session, why: the library takes 5 s to close a dead socket}
