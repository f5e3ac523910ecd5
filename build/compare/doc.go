// Command compare measures Rejoin's match server and tap beside their peers, on Linux, in about
// twelve minutes. build/bench builds it and runs it from the root of the checkout, with the flags
// in COMPARE_FLAGS. docs/performance.md has the figures.
//
// One driver speaks each protocol over loopback. Every run starts a fresh server process, and the
// servers take turns. CPU is the server's own user and system time. Memory is the growth of its
// resident set, with no collection forced.
//
// # Workloads
//
//   - storm: 5,000 clients join in rooms of 10, which gives the idle memory. Every socket is reset,
//     each room gets 20 events of 50 bytes, and all resume in room order, 256 at a time. The CPU
//     covers the drop, the events and the resume. Each client must resume its own session and catch
//     up, and the console must store 5,000 resumed reports.
//   - steady and frames: 1,000 clients, whose rooms each get 200, or 900, bytes at 20 Hz. Every client
//     must get every message.
//   - relay and tcp: 2,000 connections to an echo server each make 15 round trips of 200 bytes. Four
//     of them then carry 1 GB in messages of 64 KiB. Every echo must match, and the console must
//     list every player.
//   - udp: 5,000 clients make the same round trips, and no datagram may be lost or changed. The
//     floor is a plain relay with a socket, a goroutine and 1,500 bytes for each.
//
// # The peers are set up at their cheapest
//
// No server sends a heartbeat or a TCP keep-alive during a run. The floor and Centrifuge have a
// 512-byte read buffer and pooled write buffers. Centrifuge has ProcessCommandsOffReadLoop, checks
// no token, and subscribes and recovers in one round trip. Socket.IO skips HTTP polling. Colyseus
// replays no messages, so the missed events go in its room state. Toxiproxy has no toxics, log or
// metrics.
//
// The tap runs in the whole console with each reader, and again with clients that never make that
// reader's handshake. The format reader searches the whole of every message for its rules' values.
// The tap beats the floor, io.Copy, on bulk traffic because it borrows a 256 KiB buffer for a burst.
//
// # The servers' work differs
//
// Rejoin's match server runs a game, and takes no published events.
//
//   - A peer's resume delivers 20 events, 1,060 to 1,640 bytes in all. Rejoin's checks and rotates a
//     signed token, and carries the player's state, an acknowledgement and one frame: 1,510 bytes.
//     It has seen the reset, so there is no old session to take over.
//   - A peer's message is a string, as given. Rejoin's is an update encoded from the arena: 248 bytes
//     in steady, where two players a match walk, and 900 in frames, where all ten do.
//   - Meanwhile Colyseus looks for changes of state, and Rejoin simulates every match at 20 Hz,
//     which a busy machine makes dearer per resume.
package main
