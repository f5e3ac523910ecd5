import{$t as f,At as ae,Bt as $,Cn as r,D as i,Dn as a,Dt as o,E as s,En as c,Et as l,Ft as u,G,Gt as e,I as p,It as m,Jt as h,Nt as g,O,Pt as v,R,Rt as b,Sn as x,U,Ut as C,V,Vt as T,W,Wt as D,Xt as _,Yt as k,a as A,an as j,c as M,d,dn as P,fn as F,ft as I,g as ee,gn as L,ht as y,l as te,ln as z,mn as B,n as w,o as H,on,ot as re,pn as S,r as ie,rn as t,s as E,t as N,tn,un as K,w as se,wn as q,xn as J,yn as Y,yt as ce,z as le,zt as ue}from"./index.js";import{t as X}from"./draft.svelte.js";import{t as de}from"./PageHeader.js";import{t as et}from"./Split.js";import{t as tt}from"./Tabs.js";import{n as nt,t as rt}from"./Importer.js";import{t as it}from"./circle-dashed.js";import{t as at}from"./FieldNames.js";import{t as ot}from"./Time.js";import{i as st}from"./links.js";import{n as ct,t as lt}from"./save.js";import{n as Z,t as ut}from"./taps.svelte.js";import{t as dt}from"./plus.js";import{t as en}from"./Dialog.js";import{t as oe}from"./Loaded.js";import{t as nn}from"./TextArea.js";import{t as rn}from"./DurationField.js";import{t as an}from"./Switch.js";import{t as ne}from"./TapHealth.js";var sn=(e,t=a)=>{let n=Y(()=>t()?i:it);var r=cn(),o=z(r);{let e=Y(()=>t()?`Possible:`:`Not yet:`);g(o,()=>f(n),(t,n)=>{n(t,{size:13,color:`var(--tone)`,role:`img`,get"aria-label"(){return f(e)}})})}q(r),j(()=>l(r,`data-tone`,t()?`good`:`neutral`)),C(e,r)},cn=e(`<span class="mark s-s9u3ff"><!></span>`),ln=e(`<li><!> </li>`),un=e(`<ul class="s-s9u3ff"></ul>`),dn=e(`<span class="muted">not shown</span>`),er=e(`<details class="s-s9u3ff"><summary class="s-s9u3ff"><!> <!></summary> <p class="muted s-s9u3ff"> </p> <!></details>`),tr=e(`<p class="muted">Make a source and send to it, and this lists the promises that its data can prove.</p>`),nr=e(`<details><summary class="muted s-s9u3ff">Other findings</summary> <!></details>`),rr=e(`<div class="small"><!> <!></div>`),ir=e(`<span class="muted"> </span>`),ar=e(`<details class="small s-s9u3ff"><summary class="s-s9u3ff"><!> <!></summary> <p class="muted s-s9u3ff"> </p></details>`),or=e(`<!> <!>`,1),sr=e(`<article class="stack s-8rqb9"><h3 class="s-8rqb9"> </h3> <!></article>`),cr=Object.entries(Object.assign({"../../../../../docs/engines/centrifugo.md":{title:`Centrifugo`,parts:[{html:`<p><strong>With no code</strong>, a tap proves that a channel recovered, and <code>rejoin diagnose</code> reads a <code>debug</code> log.</p>
`},{html:`<p>Centrifugo has no disconnect callback, so only the client prints <a data-stack="own-server">its line</a>, here with
offsets to prove delivery. On the Centrifuge library, print <code>held</code> or <code>closed</code> in <code>OnDisconnect</code>, and <code>released</code> from your
timer.</p>
`},{code:`npm install centrifuge@5.8.0 ws@8.23.4`,label:`command`},{code:`# centrifugo.yaml
http_server: {address: 127.0.0.1}
usage_stats: {disabled: true}
client: {insecure: true} # for this test only
channel:
  without_namespace: {history_size: 1000, history_ttl: 5m, force_recovery: true}`,label:`centrifugo.yaml`},{code:`// bot.mjs
import { Centrifuge } from 'centrifuge';
import websocket from 'ws';

const client = new Centrifuge(\`\${process.env.REJOIN_URL}/connection/websocket\`, { websocket });
const match = client.newSubscription(process.env.REJOIN_MATCH);
let count = 0;
match.on('publication', ({ offset }) => console.log(\`REJOIN playing {"seq":\${offset},"count":\${++count}}\`));
match.subscribe();
client.connect();
setInterval(() => match.state === 'subscribed' && match.publish({}).catch(() => {}), 250);`,label:`bot.mjs`},{code:`# rejoin.yaml
server: centrifugo --config centrifugo.yaml --http_server.port \${PORT}
upstream: ws://127.0.0.1:\${PORT}
grace: forever
client: node bot.mjs`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> the seat, which your backend keeps. Add its <code>slot</code> to <code>playing</code>.</p>
`},{html:`<p><strong>Run</strong> on Centrifugo 6.9.1: <code>rejoin check</code> finds that the old connection lingers in <code>half_open</code> and <code>late_close</code>.
End it through the server API.</p>
`}]},"../../../../../docs/engines/colyseus.md":{title:`Colyseus`,parts:[{html:`<p><strong>With no code</strong>, a tap proves resumes, and <code>rejoin diagnose</code> reads a <code>DEBUG=colyseus:*</code> log.</p>
`},{html:`<p>The room prints <a data-stack="own-server">the lines</a>. <code>onDrop</code> gives <code>held</code>. <code>onLeave</code> gives <code>released</code>,
and first <code>closed</code> if the seat was not held.</p>
`},{code:`npm install "@colyseus/core@0.18.17" "@colyseus/ws-transport@0.18.4" "@colyseus/sdk@0.18.4" express@5.3.0`,label:`command`},{code:`// server.mjs
import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';

const seats = new Map();
const say = (step, { sessionId: player }, reason) =>
  console.log('REJOIN', step, JSON.stringify({ player, session: seats.get(player).session, reason }));
function enter(step, client) {
  seats.set(client.sessionId, { session: crypto.randomUUID() });
  say(step, client);
}

class Arena extends Room {
  messages = { move: (client) => client.send('moved') };
  onJoin(client) { enter('joined', client); }
  onReconnect(client) { enter('accepted', client); }
  onDrop(client) {
    const seat = seats.get(client.sessionId);
    say('held', client, (seat.lost = 'connection_lost'));
    this.allowReconnection(client, 30).catch((error) => error || (seat.lost = 'grace_expired'));
  }
  onLeave(client) {
    const { lost } = seats.get(client.sessionId);
    if (!lost) say('closed', client, 'left');
    say('released', client, lost ?? 'left');
    seats.delete(client.sessionId);
  }
}

const server = new Server({ transport: new WebSocketTransport() });
server.define('arena', Arena);
await server.listen(Number(process.env.PORT), '127.0.0.1');`,label:`server.mjs`},{code:`// bot.mjs
import { Client } from '@colyseus/sdk';

const room = await new Client(process.env.REJOIN_URL).joinOrCreate('arena');
room.onMessage('moved', () => console.log(\`REJOIN playing {"slot":"\${room.sessionId}"}\`));
room.onLeave(() => console.log('REJOIN gave_up'));
setInterval(() => room.connection.isOpen && room.send('move'), 250);`,label:`bot.mjs`},{code:`# rejoin.yaml
server: node --experimental-websocket server.mjs # Node 20 needs the flag
upstream: http://127.0.0.1:\${PORT}
grace: 30s
client: node bot.mjs`,label:`rejoin.yaml`},{html:`<p><strong>Unproven</strong> without a tap: late returns, which Colyseus refuses before your room hears of them.</p>
`},{html:`<p><strong>Run</strong> on Colyseus 0.18.17: <code>rejoin check</code> finds the library&#39;s own faults in <code>half_open</code>, <code>late_close</code>,
<code>lose_reply</code> and <code>cut_during_restore</code>.</p>
`}]},"../../../../../docs/engines/godot.md":{title:`Godot`,parts:[{html:`<p><strong>With no code</strong>, a tap drops ENet players, given an upstream such as <code>udp://127.0.0.1:7777</code>. Godot never reconnects by
itself, so your game must.</p>
`},{html:`<p>Of <a data-stack="own-server">the lines</a>, print <code>joined</code> or <code>accepted</code> when a peer names its player. In
<code>peer_disconnected</code>, print <code>held</code>, or <code>closed</code> if a newer peer has the seat. Your timer prints <code>released</code>. A release
export holds its lines back unless you turn on <code>application/run/flush_stdout_on_print</code>.</p>
`},{html:`<p>This is a whole game in Godot 3, with Godot 4&#39;s names below it. Save the three files, and run <code>rejoin check</code>.</p>
`},{code:`# server.gd
extends SceneTree

var seats = {}

func _initialize():
	Engine.target_fps = 30
	var peer = NetworkedMultiplayerENet.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(int(OS.get_environment("PORT")))
	network_peer = peer
	multiplayer.connect("network_peer_packet", self, "move")
	connect("network_peer_disconnected", self, "hold")

func say(step, player, reason = null):
	print("REJOIN ", step, " ", to_json({"player": player, "session": seats[player].peer, "reason": reason}))

func move(id, packet):
	var player = packet.get_string_from_utf8()
	if not player in seats:
		seats[player] = {"slot": str(id), "peer": id}
		say("joined", player)
	elif seats[player].peer != id:
		if seats[player].peer in get_network_connected_peers():
			say("closed", player, "replaced")
			network_peer.disconnect_peer(seats[player].peer)
		seats[player].peer = id
		say("accepted", player)
	multiplayer.send_bytes(seats[player].slot.to_utf8(), id)

func hold(id):
	for player in seats.keys():
		if seats[player].peer == id:
			say("held", player, "connection_lost")
			yield(create_timer(30), "timeout")
			if seats[player].peer == id:
				say("released", player, "grace_expired")
				seats.erase(player)
			return`,label:`server.gd`},{code:`# bot.gd
extends SceneTree

var retry_at = 0

func _initialize():
	Engine.target_fps = 10
	multiplayer.connect("network_peer_packet", self, "moved")

func _idle(_delta):
	if OS.get_ticks_msec() >= retry_at: # ENet itself may wait 30 s
		retry_at = OS.get_ticks_msec() + 3000
		var peer = NetworkedMultiplayerENet.new()
		peer.create_client(OS.get_environment("REJOIN_HOST"), int(OS.get_environment("REJOIN_PORT")))
		network_peer = peer
	elif 1 in get_network_connected_peers():
		multiplayer.send_bytes(OS.get_environment("REJOIN_PLAYER").to_utf8(), 1)

func moved(_id, slot):
	retry_at = OS.get_ticks_msec() + 3000
	print('REJOIN playing {"slot":"%s"}' % slot.get_string_from_utf8())`,label:`bot.gd`},{code:`# rejoin.yaml
server: godot3-server -s server.gd
upstream: udp://127.0.0.1:\${PORT}
grace: 30s
client: godot3-server -s bot.gd`,label:`rejoin.yaml`},{html:`<table>
<thead>
<tr>
<th>Godot 3</th>
<th>Godot 4</th>
</tr>
</thead>
<tbody><tr>
<td><code>godot3-server</code></td>
<td><code>godot --headless</code></td>
</tr>
<tr>
<td><code>NetworkedMultiplayerENet</code></td>
<td><code>ENetMultiplayerPeer</code></td>
</tr>
<tr>
<td><code>multiplayer</code>, in a <code>SceneTree</code></td>
<td><code>get_multiplayer()</code></td>
</tr>
<tr>
<td><code>network_peer</code>, <code>get_network_connected_peers</code></td>
<td><code>multiplayer.multiplayer_peer</code>, <code>multiplayer.get_peers</code></td>
</tr>
<tr>
<td><code>network_peer_packet</code>, <code>network_peer_disconnected</code></td>
<td><code>multiplayer.peer_packet.connect(move)</code>, <code>multiplayer.peer_disconnected.connect(hold)</code></td>
</tr>
<tr>
<td><code>yield(create_timer(30), &quot;timeout&quot;)</code></td>
<td><code>await create_timer(30).timeout</code></td>
</tr>
<tr>
<td><code>target_fps</code>, <code>_idle</code>, <code>OS.get_ticks_msec</code></td>
<td><code>max_fps</code>, <code>_process</code>, <code>Time.get_ticks_msec</code></td>
</tr>
<tr>
<td><code>to_utf8</code>, <code>to_json</code></td>
<td><code>to_utf8_buffer</code>, <code>JSON.stringify</code></td>
</tr>
</tbody></table>
`},{html:`<p><strong>Unproven:</strong> whether a player left or dropped. The signal is the same, so have clients say goodbye.</p>
`},{html:`<p><strong>Run</strong> on Godot 3.2.3: <code>rejoin check</code> passes. Godot 4 was only read, in its class reference.</p>
`}]},"../../../../../docs/engines/nakama.md":{title:`Nakama`,parts:[{html:`<p><strong>With no code</strong>, <code>rejoin diagnose</code> reads a log at the level <code>DEBUG</code>, and a tap drops WebSocket players. Nakama holds no
seat: your match handler does, and the client joins the match again.</p>
`},{html:`<p>Print <a data-stack="own-server">the lines</a> with the handler&#39;s <code>logger</code>. A presence&#39;s user id is the <code>player</code>,
and its session id the <code>session</code>.</p>
`},{code:`logger.info('REJOIN held %s', JSON.stringify({ player: presence.userId, session: presence.sessionId }));`,label:`code`},{html:`<table>
<thead>
<tr>
<th>print</th>
<th>in</th>
</tr>
</thead>
<tbody><tr>
<td><code>joined</code></td>
<td><code>MatchJoin</code>, for a new player</td>
</tr>
<tr>
<td><code>accepted</code></td>
<td><code>MatchJoin</code>, if the state still has their seat</td>
</tr>
<tr>
<td><code>refused</code></td>
<td><code>MatchJoinAttempt</code>, when it says no</td>
</tr>
<tr>
<td><code>held</code></td>
<td><code>MatchLeave</code>, with <code>PresenceReasonDisconnect</code> (4)</td>
</tr>
<tr>
<td><code>closed</code></td>
<td><code>MatchLeave</code>, with <code>PresenceReasonLeave</code> (3), or if a newer session has the seat</td>
</tr>
<tr>
<td><code>released</code></td>
<td><code>MatchLoop</code>, when your timer frees the seat</td>
</tr>
</tbody></table>
`},{html:`<p>Have a test client print <code>playing</code>, and run <code>rejoin check</code>. On a fixed port, checks run one at a time.</p>
`},{code:`# rejoin.yaml
server: nakama --config nakama.yml
upstream: http://127.0.0.1:7350
grace: 30s
client: node bot.mjs`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> whether a player quit or dropped, unless clients leave the match first.</p>
`},{html:`<p><strong>Only read</strong>, in the source of Nakama 3.40.</p>
`}]},"../../../../../docs/engines/own-server.md":{title:`Your own server`,parts:[{html:`<p><strong>With no code</strong>, a tap (a proxy before your server) drops players over WebSockets, HTTP, TCP or UDP. It sees them
return, but not to which slot.</p>
`},{html:`<h4>What every game prints</h4>`},{html:`<p>The server prints <code>REJOIN</code>, a step and its fields. <code>player</code> outlasts a connection, <code>session</code> is new for each, and <code>slot</code>
names the seat or character as no fresh start would.</p>
`},{code:`REJOIN joined {"player":"ana","session":"s1","slot":"knight-7"}
REJOIN held {"player":"ana","session":"s1","reason":"connection_lost"}`,label:`code`},{html:`<ul>
<li><code>joined</code>: the player takes a new slot.</li>
<li><code>held</code>: their connection ends, and you keep the slot for them.</li>
<li><code>accepted</code>: they get it back.</li>
<li><code>closed</code>: a connection ends, and no wait begins: they <code>left</code>, were <code>kicked</code>, or a newer connection <code>replaced</code> it.</li>
<li><code>released</code>: the slot is gone, as when your timer fires (<code>grace_expired</code>).</li>
</ul>
`},{html:`<p>A test client joins <code>REJOIN_URL</code> (or <code>REJOIN_HOST</code> and <code>REJOIN_PORT</code>) as <code>REJOIN_PLAYER</code>, all from its environment, and
keeps acting. At least once a second, when the server confirms an action, it prints:</p>
`},{code:`REJOIN playing {"slot":"knight-7"}`,label:`code`},{html:`<p><code>rejoin check</code> reads <code>rejoin.yaml</code>, starts the server with a free <code>PORT</code>, and drops the client in every way. In
production, <code>rejoin follow</code> sends the same lines from a log. Add <code>at</code> if your logger writes no time.</p>
`},{html:`<p><strong>Unproven on every stack:</strong> <code>restored</code>, until a <code>restored</code> line has the <code>state</code> sent and the world&#39;s <code>live_state</code>;
<code>delivered</code>, until <code>playing</code> has the highest <code>seq</code> and the <code>count</code> of numbered messages.</p>
`},{html:`<h4>A whole game</h4>`},{html:`<p>Save each file in an empty folder, and run <code>rejoin check</code> there.</p>
`},{code:`npm install ws@8.23.4`,label:`command`},{code:`// server.mjs
import { WebSocketServer } from 'ws';

const seats = new Map();
new WebSocketServer({ host: '127.0.0.1', port: process.env.PORT }).on('connection', (socket, request) => {
  const player = request.url.slice(1), session = crypto.randomUUID();
  const seat = seats.get(player) ?? { slot: session };
  const say = (step, reason) =>
    console.log('REJOIN', step, JSON.stringify({ player, session, slot: seat.slot, reason }));

  say(seat.socket ? 'accepted' : 'joined');
  clearTimeout(seat.timer);
  seat.socket?.terminate();
  seat.socket = socket;
  seats.set(player, seat);

  const silence = setTimeout(() => socket.terminate(), 5000);
  socket.on('error', console.error).on('message', () => {
    silence.refresh();
    socket.send(seat.slot);
  });
  socket.on('close', () => {
    if (seat.socket !== socket) return say('closed', 'replaced');
    say('held', 'connection_lost');
    seat.timer = setTimeout(() => {
      seats.delete(player);
      say('released', 'grace_expired');
    }, 30_000);
  });
});`,label:`server.mjs`},{code:`// bot.mjs
import WebSocket from 'ws';

function join() {
  const socket = new WebSocket(new URL(process.env.REJOIN_PLAYER, process.env.REJOIN_URL));
  const silence = setTimeout(() => socket.terminate(), 5000);
  const move = () => socket.send('move');
  socket.on('open', move).on('error', console.error).on('close', () => setTimeout(join, 500));
  socket.on('message', (slot) => {
    console.log(\`REJOIN playing {"slot":"\${slot}"}\`);
    silence.refresh();
    setTimeout(move, 250);
  });
}
join();`,label:`bot.mjs`},{code:`# rejoin.yaml
server: node server.mjs
upstream: ws://127.0.0.1:\${PORT}
grace: 30s
client: node bot.mjs`,label:`rejoin.yaml`},{html:`<p><strong>Run</strong> on Node 20: <code>rejoin check</code> passes.</p>
`}]},"../../../../../docs/engines/signalr.md":{title:`SignalR`,parts:[{html:`<p><strong>With no code</strong>, a tap proves stateful reconnects. After a longer outage it sees only a return.</p>
`},{html:`<p>Of <a data-stack="own-server">the lines</a>, <code>OnDisconnectedAsync</code> gives <code>held</code>, or <code>closed</code> if a newer
connection has the seat. This game keeps seats for good; if a timer frees yours, print <code>released</code> there.</p>
`},{code:`dotnet new web --name Game --output .
npm install "@microsoft/signalr@10.0.11"`,label:`command`},{code:`// Program.cs
using System.Collections.Concurrent;
using System.Text.Json;
using Microsoft.AspNetCore.SignalR;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddSignalR();
var app = builder.Build();
app.MapHub<Game>("/game");
app.Run();

class Game : Hub
{
    static readonly ConcurrentDictionary<string, (Guid Slot, HubCallerContext Owner)> Seats = new();
    string Player => (string)Context.Items["player"]!;

    void Say(string step, string? reason = null) => Console.WriteLine(
        $"REJOIN {step} " + JsonSerializer.Serialize(new { Player, session = Context.ConnectionId, reason }));

    public override async Task OnConnectedAsync()
    {
        Context.Items["player"] = Context.GetHttpContext()!.Request.Query["player"].ToString();
        bool back = Seats.TryGetValue(Player, out var old);
        Seats[Player] = (back ? old.Slot : Guid.NewGuid(), Context);
        Say(back ? "accepted" : "joined");
        old.Owner?.Abort();
    }

    public override async Task OnDisconnectedAsync(Exception? error)
    {
        if (Seats[Player].Owner == Context) Say("held", "connection_lost");
        else Say("closed", "replaced");
    }

    public Guid Move() => Seats[Player].Slot;
}`,label:`Program.cs`},{code:`// bot.mjs
import { HubConnectionBuilder } from '@microsoft/signalr';

const hub = new HubConnectionBuilder()
  .withUrl(\`\${process.env.REJOIN_URL}/game?player=\${process.env.REJOIN_PLAYER}\`)
  .withAutomaticReconnect({ nextRetryDelayInMilliseconds: () => 1000 })
  .build();
await hub.start();
const moved = (slot) => console.log(\`REJOIN playing {"slot":"\${slot}"}\`);
setInterval(() => hub.invoke('Move').then(moved, () => {}), 250);`,label:`bot.mjs`},{code:`# rejoin.yaml
server: dotnet bin/Game.dll --urls http://127.0.0.1:\${PORT}
upstream: http://127.0.0.1:\${PORT}
grace: forever
client: node bot.mjs`,label:`rejoin.yaml`},{code:`dotnet build --output bin`,label:`command`},{html:`<p><strong>Unproven</strong> without a tap: stateful reconnects, which reach no callback.</p>
`},{html:`<p><strong>Run</strong> on ASP.NET Core 10: <code>rejoin check</code> passes.</p>
`}]},"../../../../../docs/engines/socketio.md":{title:`Socket.IO`,parts:[{html:`<p><strong>With no code</strong>, a tap proves resumes by connection state recovery.</p>
`},{html:`<p>Of <a data-stack="own-server">the lines</a>, <code>disconnect</code> gives <code>closed</code> if either end asked for it, and otherwise
<code>held</code>.</p>
`},{code:`npm install socket.io@4.8.4 socket.io-client@4.8.4`,label:`command`},{code:`// server.mjs
import { createServer } from 'node:http';
import { Server } from 'socket.io';

const http = createServer().listen(process.env.PORT, '127.0.0.1');
const io = new Server(http, { connectionStateRecovery: { maxDisconnectionDuration: 30_000 } });
const asked = { 'client namespace disconnect': 'left', 'server namespace disconnect': 'kicked' };

io.on('connection', (socket) => {
  const { player } = socket.handshake.auth, session = crypto.randomUUID();
  const say = (step, reason) => console.log('REJOIN', step, JSON.stringify({ player, session, reason }));
  say(socket.recovered ? 'accepted' : 'joined');
  socket.on('disconnect', (why) => say(asked[why] ? 'closed' : 'held', asked[why] ?? 'connection_lost'));
  socket.on('move', () => socket.emit('moved'));
});`,label:`server.mjs`},{code:`// bot.mjs
import { io } from 'socket.io-client';

const socket = io(process.env.REJOIN_URL, { auth: { player: process.env.REJOIN_PLAYER } });
socket.on('moved', () => socket.id && console.log(\`REJOIN playing {"slot":"\${socket.id}"}\`));
setInterval(() => socket.connected && socket.emit('move'), 250);`,label:`bot.mjs`},{code:`# rejoin.yaml
server: node server.mjs
upstream: http://127.0.0.1:\${PORT}
grace: 30s
client: node bot.mjs`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> when a slot is freed. No callback tells, so print <code>released</code> from your own timer.</p>
`},{html:`<p><strong>Run</strong> on Socket.IO 4.8.4: <code>rejoin check</code> finds the library&#39;s own faults in <code>half_open</code> and <code>late_close</code>, and sometimes in
<code>blackhole</code>, <code>suspend</code> and <code>cut_during_restore</code>.</p>
`}]},"../../../../../docs/engines/unity-fishnet.md":{title:`Unity: FishNet`,parts:[{html:`<p><strong>With no code</strong>, a tap reads the Tugboat transport, and drops players. FishNet never reconnects by itself.</p>
`},{html:`<p>Print <a data-stack="own-server">the lines</a> on the server. Ids are reused, so count connections for the
<code>session</code>. Have your authenticator put the <code>player</code> in <code>conn.CustomData</code>.</p>
`},{code:`[System.Serializable] struct Line { public string player, session, slot, reason; }
static void Say(string step, Line line) => Debug.Log($"REJOIN {step} {JsonUtility.ToJson(line)}");`,label:`code`},{html:`<table>
<thead>
<tr>
<th>print</th>
<th>in</th>
</tr>
</thead>
<tbody><tr>
<td><code>joined</code></td>
<td><code>SceneManager.OnClientLoadedStartScenes</code>, for a new player</td>
</tr>
<tr>
<td><code>accepted</code></td>
<td><code>OnClientLoadedStartScenes</code>, where you give a kept object back with <code>GiveOwnership</code></td>
</tr>
<tr>
<td><code>held</code></td>
<td><code>ServerManager.OnRemoteConnectionState</code> with <code>Stopped</code>, if the object has Prevent Despawn On Disconnect</td>
</tr>
<tr>
<td><code>closed</code></td>
<td><code>OnRemoteConnectionState</code> with <code>Stopped</code>, if it has not, or a newer connection owns it</td>
</tr>
<tr>
<td><code>released</code></td>
<td>your timer, or wherever the object is despawned</td>
</tr>
</tbody></table>
`},{html:`<p>Give <code>PORT</code> or <code>REJOIN_PORT</code> to the transport&#39;s <code>SetPort</code>, and <code>REJOIN_HOST</code> to <code>SetClientAddress</code>. Lower both managers&#39;
timeouts from 60 s. Have a test client print <code>playing</code>, and run <code>rejoin check</code>:</p>
`},{code:`# rejoin.yaml
server: [Builds/Server, -batchmode, -nographics, -logFile, "-"]
upstream: udp://127.0.0.1:\${PORT}
grace: 30s
heartbeat_timeout: 10s
client: [Builds/Bot, -batchmode, -nographics, -logFile, "-"]`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> whether a player left or dropped, unless clients say goodbye.</p>
`},{html:`<p><strong>Only read</strong>, in the source of FishNet 4.7.2. Its transport, LiteNetLib, was run through a tap.</p>
`}]},"../../../../../docs/engines/unity-mirror.md":{title:`Unity: Mirror`,parts:[{html:`<p><strong>With no code</strong>, a tap reads the default KCP transport, and drops players. Mirror never reconnects by itself.</p>
`},{html:`<p>Print <a data-stack="own-server">the lines</a> in your <code>NetworkManager</code>. <code>conn.connectionId</code> is
the <code>session</code>. Have your authenticator put the <code>player</code> in <code>conn.authenticationData</code>.</p>
`},{code:`[System.Serializable] struct Line { public string player, session, slot, reason; }
static void Say(string step, Line line) => Debug.Log($"REJOIN {step} {JsonUtility.ToJson(line)}");`,label:`code`},{html:`<table>
<thead>
<tr>
<th>print</th>
<th>in</th>
</tr>
</thead>
<tbody><tr>
<td><code>joined</code></td>
<td><code>OnServerAddPlayer</code>, for a new player</td>
</tr>
<tr>
<td><code>accepted</code></td>
<td><code>OnServerAddPlayer</code>, where you pass a kept object to <code>AddPlayerForConnection</code></td>
</tr>
<tr>
<td><code>held</code></td>
<td><code>OnServerDisconnect</code>, if you keep the object with <code>RemovePlayerForConnection</code></td>
</tr>
<tr>
<td><code>closed</code></td>
<td><code>OnServerDisconnect</code>, if the base method destroys it, or a newer connection has it</td>
</tr>
<tr>
<td><code>released</code></td>
<td>your timer, or wherever the object is destroyed</td>
</tr>
</tbody></table>
`},{html:`<p>Give <code>PORT</code> or <code>REJOIN_PORT</code> to <code>KcpTransport.Port</code>, and <code>REJOIN_HOST</code> to <code>networkAddress</code>.
Have a test client print <code>playing</code>, and run <code>rejoin check</code>:</p>
`},{code:`# rejoin.yaml
server: [Builds/Server, -batchmode, -nographics, -logFile, "-"]
upstream: udp://127.0.0.1:\${PORT}
grace: 30s
heartbeat_timeout: 10s
client: [Builds/Bot, -batchmode, -nographics, -logFile, "-"]`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> whether a player left or dropped, unless clients say goodbye.</p>
`},{html:`<p><strong>Only read</strong>, in the source of Mirror 96.11. Its transport, kcp2k, was run through a tap.</p>
`}]},"../../../../../docs/engines/unity-netcode.md":{title:`Unity: Netcode`,parts:[{html:`<p><strong>With no code</strong>, a tap drops players who connect directly, not through Relay. Netcode never reconnects by itself.</p>
`},{html:`<p>Print <a data-stack="own-server">the lines</a> on the server. The client id is the <code>session</code>. Send the <code>player</code>
in <code>ConnectionData</code>, and read it in <code>ConnectionApprovalCallback</code>.</p>
`},{code:`[System.Serializable] struct Line { public string player, session, slot, reason; }
static void Say(string step, Line line) => Debug.Log($"REJOIN {step} {JsonUtility.ToJson(line)}");`,label:`code`},{html:`<table>
<thead>
<tr>
<th>print</th>
<th>in</th>
</tr>
</thead>
<tbody><tr>
<td><code>joined</code></td>
<td><code>OnClientConnectedCallback</code>, for a new player</td>
</tr>
<tr>
<td><code>accepted</code></td>
<td><code>OnClientConnectedCallback</code>, where you give a kept object back with <code>ChangeOwnership</code></td>
</tr>
<tr>
<td><code>held</code></td>
<td><code>OnClientDisconnectCallback</code>, if you keep their data. Objects need <code>DontDestroyWithOwner</code></td>
</tr>
<tr>
<td><code>closed</code></td>
<td><code>OnClientDisconnectCallback</code>, if you keep nothing, or a newer connection has the slot</td>
</tr>
<tr>
<td><code>released</code></td>
<td>your timer, or wherever you forget them</td>
</tr>
</tbody></table>
`},{html:`<p>Give <code>PORT</code>, or <code>REJOIN_HOST</code> and <code>REJOIN_PORT</code>, to <code>UnityTransport.SetConnectionData</code>.
Have a test client print <code>playing</code>, and run <code>rejoin check</code>:</p>
`},{code:`# rejoin.yaml
server: [Builds/Server, -batchmode, -nographics, -logFile, "-"]
upstream: udp://127.0.0.1:\${PORT}
grace: 30s
heartbeat_timeout: 30s # Disconnect Timeout MS
client: [Builds/Bot, -batchmode, -nographics, -logFile, "-"]`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> whether a player left or dropped, unless clients say goodbye.</p>
`},{html:`<p><strong>Only read</strong>, in the source of Netcode for GameObjects 1.11.</p>
`}]},"../../../../../docs/engines/unity-photon.md":{title:`Unity: Photon`,parts:[{html:`<p><strong>With no code</strong>, nothing: Photon sends clients to a game server of its choosing, around any tap.</p>
`},{html:`<p>You have no server code, so in a playtest the master client logs <a data-stack="own-server">the lines</a>
about the others. <code>ActorNumber</code> is the <code>player</code>, and the room&#39;s name the <code>match</code>. Count entries for the <code>session</code>.</p>
`},{html:`<table>
<thead>
<tr>
<th>print</th>
<th>in</th>
</tr>
</thead>
<tbody><tr>
<td><code>joined</code></td>
<td><code>OnPlayerEnteredRoom</code></td>
</tr>
<tr>
<td><code>accepted</code></td>
<td><code>OnPlayerEnteredRoom</code>, if <code>HasRejoined</code>. The client calls <code>ReconnectAndRejoin</code></td>
</tr>
<tr>
<td><code>held</code></td>
<td><code>OnPlayerLeftRoom</code>, if <code>IsInactive</code>. <code>PlayerTtl</code> is the grace period</td>
</tr>
<tr>
<td><code>closed</code></td>
<td><code>OnPlayerLeftRoom</code>, if not <code>IsInactive</code> and not held</td>
</tr>
<tr>
<td><code>released</code></td>
<td><code>OnPlayerLeftRoom</code>, whenever not <code>IsInactive</code></td>
</tr>
</tbody></table>
`},{html:`<p>In a shipped game, each client tells <code>RejoinRecorder.cs</code> of its own <code>OnDisconnected</code> (<code>detected</code>), <code>OnJoinedRoom</code>
(<code>joined</code> or <code>accepted</code>) and <code>OnJoinRoomFailed</code> (<code>refused</code>).</p>
`},{html:`<p><code>rejoin check</code> needs a self-hosted Photon Server, and an <code>AddressRewriter</code> that gives <code>REJOIN_HOST:REJOIN_PORT</code> for
<code>ServerConnection.GameServer</code>. There, a client prints only <code>playing</code>.</p>
`},{code:`# rejoin.yaml
upstream: udp://127.0.0.1:5056
grace: 30s
client: [Builds/Bot, -batchmode, -nographics, -logFile, "-"]`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> from the recorder alone, how long Photon held the slot.</p>
`},{html:`<p><strong>Only read</strong>, in the source of PUN 2&#39;s <code>LoadBalancingClient</code>. Fusion was not read.</p>
`}]},"../../../../../docs/engines/unreal.md":{title:`Unreal`,parts:[{html:`<p><strong>With no code</strong>, <code>rejoin diagnose Saved/Logs/Game.log</code> finds timeouts and returns, and a tap drops players over UDP.</p>
`},{html:`<p><code>AGameMode</code> keeps a dropped player&#39;s <code>PlayerState</code>; <code>AGameModeBase</code> does not. In
<a data-stack="own-server">the lines</a>, use the engine&#39;s own names: its log&#39;s <code>UniqueId</code> is the <code>player</code>, and
the <code>UNetConnection</code>&#39;s name, noted at login, the <code>session</code>.</p>
`},{code:`UE_LOG(LogTemp, Display, TEXT("REJOIN held {\\"player\\":\\"%s\\",\\"session\\":\\"%s\\"}"), *Player, *Session);`,label:`code`},{html:`<table>
<thead>
<tr>
<th>print</th>
<th>in</th>
</tr>
</thead>
<tbody><tr>
<td><code>joined</code></td>
<td><code>FindInactivePlayer</code>, if <code>Super</code> returns false</td>
</tr>
<tr>
<td><code>accepted</code></td>
<td><code>FindInactivePlayer</code>, if it returns true</td>
</tr>
<tr>
<td><code>held</code></td>
<td><code>AddInactivePlayer</code>. <code>InactivePlayerStateLifeSpan</code> is the grace period</td>
</tr>
<tr>
<td><code>closed</code></td>
<td><code>Logout</code>, if you keep nothing, as after a kick</td>
</tr>
<tr>
<td><code>released</code></td>
<td>the kept <code>PlayerState</code>&#39;s <code>LifeSpanExpired</code></td>
</tr>
</tbody></table>
`},{html:`<p><code>-stdout</code> passes <code>Display</code> but not <code>Log</code>. Have a test client print <code>playing</code>, and run <code>rejoin check</code>:</p>
`},{code:`# rejoin.yaml
server: [Binaries/GameServer, "-port=\${PORT}", -stdout]
upstream: udp://127.0.0.1:\${PORT}
grace: 30s # the engine's default is 300 s
heartbeat_timeout: 10s # lower ConnectionTimeout to match
client: [Binaries/Game, "\${REJOIN_HOST}:\${REJOIN_PORT}", -nullrhi, -stdout]`,label:`rejoin.yaml`},{html:`<p><strong>Unproven:</strong> the pawn, which the engine destroys. Put what should survive in <code>state</code>.</p>
`},{html:`<p><strong>Only read</strong>, in published logs and excerpts of Unreal 4 and 5.</p>
`}]}})).map(([e,t])=>({stack:e.replace(/^.*\/|\.md$/g,``),...t})).sort((e,t)=>e.title.localeCompare(t.title,`en`)),lr=e(`<a class="s-1baxpga"> </a>`),ur=e(`<nav class="row" aria-label="Guides"></nav> <!>`,1),dr=e(`<a>See it in Live</a>`),ei=e(`<a>See it in the Inbox</a>`),ti=e(`<strong>Connected.</strong> <span aria-live="off"> <!>.</span>`,1);function ni(e,t){x(t,!0);{let n=e=>{var n=D(),r=K(n),i=e=>{p(e,{})},a=e=>{var t=dr();j(e=>l(t,`href`,e),[()=>U.href(`/live`)]),C(e,t)},o=e=>{var t=ei();j(e=>l(t,`href`,e),[()=>st(``)]),C(e,t)};$(r,e=>{t.intake?t.way.brings===`event`?e(a,1):e(o,-1):e(i)}),C(e,n)},i=Y(()=>t.intake?`good`:`neutral`);s(e,{get tone(){return f(i)},actions:n,children:(e,n)=>{var i=D(),a=K(i),o=e=>{var n=ti(),i=F(K(n),2),a=z(i),o=F(a);ot(o,{get at(){return t.intake.last_at}}),r(),q(i),j(()=>T(a,`Latest ${t.way.brings??``}: `)),C(e,n)},s=e=>{var n=h();j(()=>T(n,`Waiting for the first ${t.way.brings??``}.`)),C(e,n)};$(a,e=>{t.intake?e(o):e(s,-1)}),C(e,i)},$$slots:{actions:!0,default:!0}})}J()}var ri=e(`<form class="s-jitn6g"><!> <!></form>`);function ii(e,t){x(t,!0);let n=tn(()=>X(`connect.${t.noun}.${t.suggested}`,t.suggested)),i=new E(async()=>{await t.make(n.value.trim()),n.clear()});var a=ri(),o=z(a);{let e=Y(()=>i.error?.message);N(o,{get label(){return`Name of the ${t.noun??``}`},hideLabel:!0,required:!0,mono:!0,get hint(){return t.denied},get error(){return f(e)},get value(){return n.value},set value(e){n.value=e}})}var s=F(o,2);O(s,{type:`submit`,variant:`primary`,get denied(){return t.denied},get busy(){return i.busy},children:(e,n)=>{r();var i=h();j(()=>T(i,`Make the ${t.noun??``}`)),C(e,i)},$$slots:{default:!0}}),q(a),_(`submit`,a,function(e){e.preventDefault(),i.run()}),C(e,a),J()}var ai=e(`<div class="row"><!> <!> <!></div> <p class="muted"><!> <!></p> <!>`,1),oi=e(`<li class="s-gvssy3"><span><!></span> <div class="stack s-gvssy3"><h2 class="s-gvssy3"> </h2> <!></div></li>`);function Q(e,t){let n=y(t,`done`,3,!1);var r=oi(),i=z(r),a=z(i),o=e=>{A(e,{size:13,role:`img`,"aria-label":`Done:`})};$(a,e=>{n()&&e(o)}),q(i);var s=F(i,2),c=z(s),u=P(c,!0),G=F(c,2);v(G,()=>t.children),q(s),q(r),j(()=>{l(r,`data-tone`,n()?`good`:`neutral`),ae(i,1,b([`number`,{done:n()}]),`s-gvssy3`),T(u,t.title)}),C(e,r)}var si=e(`<ol class="stack s-1pdbggo"><!></ol>`);function ci(e,t){var n=si(),r=z(n);v(r,()=>t.children),q(n),C(e,n)}var li=e(`<p class="muted">Sending to <code> </code>. <a>Make another</a></p>`),ui=e(`<p class="muted">One environment of your game, such as <code>eu-prod</code>, with its own policy and figures.</p> <!>`,1),di=e(`<div class="row"><code> </code><!> <span class="small muted">Shown only now, and filled in below.</span></div>`),ea=e(`<p class="muted"> </p> <!>`,1),ta=e(`<!> <!> <details><summary class="small muted s-1loaxx3">Sending from another machine?</summary> <!></details>`,1),na=e(`<!> <!> <!>`,1);function ra(e,t){x(t,!0);let n=y(t,`key`,15),i=y(t,`address`,15),a={server:`It can send events to this source and read its policy. Keep it on your servers.`,reporter:`It can file reports to this source and read nothing, so it may ship inside the game.`},s=tn(()=>`${i()}/`!==I.url(`/`)),c=Y(()=>function(e){let t=e.trim();if(!/^https?:\/\//i.test(t))return{error:`Start it with https:// or http://, as in https://${t.replace(/^\w*:?\/\//,``)||`rejoin.example.com`}`};if(!URL.canParse(t))return{error:`That is not an address, such as https://rejoin.example.com:7421`};let n=new URL(t);return n.href===`${n.origin}/`?{url:n.origin}:{error:`Give only the scheme, host and port: ${n.origin}`}}(i())),u=Y(()=>({url:f(c).url??`YOUR_ADDRESS`,key:n()||`YOUR_KEY`,source:t.source??`YOUR_SOURCE`}));async function p(e){await W.POST(`/api/v1/sources`,{body:{name:e}}),await M.refresh(),U.set({source:e})}async function g(e){n((await G(W.POST(`/api/v1/keys`,{body:{name:e,role:t.way.role,source:t.source}}))).key)}ci(e,{children:(e,v)=>{var R=na(),b=K(R),_=e=>{Q(e,{title:`Make a source`,done:!0,children:(e,n)=>{var r=li(),i=F(z(r)),a=P(i,!0),o=F(i,2);q(r),j(e=>{T(a,t.source),l(o,`href`,e)},[()=>U.with({source:`sim`})]),C(e,r)},$$slots:{default:!0}})},k=e=>{Q(e,{title:`Make a source`,children:(e,t)=>{var n=ui(),r=F(K(n),2);{let e=Y(()=>I.denied(`test`));ii(r,{noun:`source`,suggested:`my-game`,get denied(){return f(e)},make:p})}C(e,n)},$$slots:{default:!0}})};$(b,e=>{t.source?e(_):e(k,-1)});var A=F(b,2);{let e=Y(()=>n()!==``);Q(A,{get title(){return`Make a ${t.way.role??``} key`},get done(){return f(e)},children:(e,i)=>{var o=ea(),s=K(o),c=P(s,!0),l=F(s,2),u=e=>{var t=di(),i=z(t),a=P(i,!0),o=F(i);ie(o,{iconOnly:!0,get text(){return n()},label:`Copy the key`}),r(2),q(t),j(()=>T(a,n())),C(e,t)},G=e=>{{let n=Y(()=>I.denied(`administer`));ii(e,{noun:`key`,get suggested(){return`${t.source??``}-${t.way.role??``}`},get denied(){return f(n)},make:g})}};$(l,e=>{n()?e(u):t.source&&e(G,1)}),j(()=>T(c,a[t.way.role])),C(e,o)},$$slots:{default:!0}})}var M=F(A,2);{let e=Y(()=>t.intake!==void 0);Q(M,{get title(){return`Send a first ${t.way.brings??``}`},get done(){return f(e)},children:(e,n)=>{var a=ta(),l=K(a),p=e=>{ni(e,{get way(){return t.way},get intake(){return t.intake}})};$(l,e=>{t.source&&e(p)});var g=F(l,2);{let e=Y(()=>t.way.snippets(f(u)));(function(e,t){x(t,!0);let n=Y(()=>t.snippets.find(({value:e})=>e===U.param(`with`))??t.snippets[0]),i=[{value:`sh`,label:`Unix shell`},{value:`powershell`,label:`PowerShell`}],a=X(`connect.shell`,navigator.userAgent.includes(`Windows`)?`powershell`:`sh`),o=new E(async e=>{await lt(e,await G(W.GET(`/api/v1/kit/{name}`,{params:{path:{name:e}},parseAs:`blob`})))},V);var s=D(),c=K(s),l=e=>{var s=ai(),c=K(s),l=z(c);d(l,{label:`Language`,get options(){return t.snippets},get value(){return f(n).value},set value(e){(e=>U.set({with:e}))(e)}});var u=F(l,2),G=e=>{d(e,{label:`Shell`,get options(){return i},get value(){return a.value},set value(e){a.value=e}})};$(u,e=>{f(n).powershell&&e(G)});var p=F(u,2);m(p,16,()=>f(n).files??[],e=>e,(e,t)=>{O(e,{get icon(){return ct},get label(){return`Download ${t??``}`},onclick:()=>o.run(t),children:(e,n)=>{r();var i=h();j(()=>T(i,t)),C(e,i)},$$slots:{default:!0}})}),q(c);var g=F(c,2),v=z(g),R=e=>{var t=h();j(()=>T(t,`Download ${f(n).files.length>1?`both files`:`the file`} into the same folder.`)),C(e,t)};$(v,e=>{f(n).files&&e(R)});var b=F(v,2);at(b,{get text(){return f(n).run}}),q(g);var x=F(g,2);{let e=Y(()=>a.value===`powershell`?f(n).powershell??f(n).code:f(n).code);w(x,{get code(){return f(e)},label:`snippet`})}C(e,s)};$(c,e=>{f(n)&&e(l)}),C(e,s),J()})(g,{get snippets(){return f(e)}})}var v=F(g,2),R=F(z(v),2);N(R,{label:`Rejoin's address, as your game reaches it`,hint:`By default Rejoin listens on this machine alone. Start it with --listen, or with --public-listen for a port that takes only what games send.`,mono:!0,get error(){return f(c).error},get value(){return i()},set value(e){i(e)}}),q(v),j(()=>o(v,`open`,s)),C(e,a)},$$slots:{default:!0}})}C(e,R)},$$slots:{default:!0}}),J()}var ia=e(`<!> <div class="row"><!> <input type="file" accept=".yaml,.yml" hidden=""/></div>`,1);t([`change`]);var aa=e(`<!> <!>`,1),oa=e(`<!> <!>`,1),sa=e(`<!> <!> <!> <!> <!> <!> <details class="s-ry0b6n"><summary class="s-ry0b6n">Addresses and TLS</summary> <div class="stack s-ry0b6n"><!> <!> <!> <!> <!></div></details> <!> <!>`,1),ca=e(`Players go by <span class="mono"> </span>.`,1),la=e(`<p class="small">Give a test build this address in place of the server’s:</p> <!>`,1),ua=e(`<section class="stack s-1u68nox"><div class="row"><div class="name s-1u68nox"><h3 class="truncate"> </h3> <p class="small muted">In front of <span class="mono"> </span> <!></p></div> <!> <!> <!></div> <!> <!></section>`),da=e(`<div class="stack"><!> <div class="row"><!></div></div>`),eo=e(`<!> <!>`,1),to=e(`<p>Its players are disconnected. The source keeps its reports.</p> <!>`,1),no=e(`<!> <!> <!>`,1),ro=e(`<p class="muted">Give the game the tap's address in place of your server's, and join a match.</p> <!>`,1),io=e(`<p class="muted">Pick them in Live and choose a fault. The report says how your server and client took it.</p>`),ao=e(`<!> <!> <!>`,1);function oo(e,t){x(t,!0);let n=Y(()=>Z.current?.health),i=Y(()=>f(n)?.joined&&!f(n).upstream_error?t.intake:void 0);ci(e,{children:(e,a)=>{var o=ao(),c=K(o);{let e=Y(()=>Z.all.length>0);Q(c,{title:`Tell it where your server is`,get done(){return f(e)},children:(e,t)=>{(function(e,t){x(t,!0);let n=Z.watch(),i=L(void 0),a=L(``),o=new E(async()=>{await W.DELETE(`/api/v1/sources/{source}/tap`,{params:{path:{source:f(a)}}}),B(a,``),await Promise.all([Z.refresh(),M.refresh()])});var c=no(),u=K(c);oe(u,{get from(){return n},children:(e,t)=>{var n=da(),o=z(n);m(o,17,()=>Z.all,e=>e.source,(e,t)=>{(function(e,t){x(t,!0);let n=Y(()=>I.denied(`administer`));var i=ua(),a=z(i),o=z(a),s=z(o),c=P(s,!0),u=F(s,2),G=F(z(u)),p=P(G,!0),m=F(G),g=F(m),v=e=>{var n=ca(),i=F(K(n)),a=P(i,!0);r(),j(()=>T(a,t.tap.player_by)),C(e,n)};$(g,e=>{t.tap.player_by&&e(v)}),q(u),q(o);var R=F(o,2);{let e=Y(()=>U.href(`/live`,{source:t.tap.source}));O(R,{small:!0,get href(){return f(e)},children:(e,t)=>{r();var n=h(`Watch in Live`);C(e,n)},$$slots:{default:!0}})}var b=F(R,2);O(b,{small:!0,get denied(){return f(n)},get onclick(){return t.onedit},children:(e,t)=>{r();var n=h(`Edit`);C(e,n)},$$slots:{default:!0}});var V=F(b,2);O(V,{small:!0,get denied(){return f(n)},get onclick(){return t.onremove},children:(e,t)=>{r();var n=h(`Remove`);C(e,n)},$$slots:{default:!0}}),q(a);var W=F(a,2),D=e=>{var n=la(),r=F(K(n),2);w(r,{label:`tap address`,get code(){return t.tap.url}}),C(e,n)};$(W,e=>{t.tap.url&&e(D)});var _=F(W,2);ne(_,{get tap(){return t.tap}}),q(i),j((e,n)=>{l(i,`aria-label`,`Tap ${t.tap.source??``}`),T(c,t.tap.source),T(p,e),T(m,`.
        ${n??``} `)},[()=>[t.tap.upstream,...t.tap.hosts??[]].join(`, `),()=>t.tap.grace_ms?`Grace period: ${re(t.tap.grace_ms)}.`:`No grace period is stated.`]),C(e,i),J()})(e,{get tap(){return f(t)},onedit:()=>B(i,S({tap:f(t)})),onremove:()=>B(a,S(f(t).source))})});var s=F(o,2),c=z(s);{let e=Y(()=>Z.all.length===0?`primary`:`default`),t=Y(()=>I.denied(`administer`));O(c,{get variant(){return f(e)},get icon(){return dt},get denied(){return f(t)},onclick:()=>B(i,S({})),children:(e,t)=>{r();var n=h(`Set up a tap`);C(e,n)},$$slots:{default:!0}})}q(s),q(n),C(e,n)},$$slots:{default:!0}});var p=F(u,2),g=e=>{(function(e,t){x(t,!0);let n=[{value:``,label:`Recognise it`,summary:`The tap says what it found.`},...Z.protocols.map(({name:e,title:t,...n})=>({value:e,label:t,...n})),{value:`format`,label:`Your own format`,summary:`Rules that say what your JSON messages mean.`}],i=tn(()=>t.tap),a=i?ut(i):{upstream:``},o=X(`connect.tap.${i?.source??``}`,{name:i?.source??``,settings:a,protocol:i?.protocol??``,hosts:i?.hosts?.join(`, `)??``}),c=Y(()=>o.value),l=L(!1),u=Y(()=>f(c).name.trim()),p=Y(()=>n.find(({value:e})=>e===f(c).protocol)),m=Y(()=>Z.all.some(e=>e.source===f(u)&&e.health)),g=new E(async()=>{let{settings:e,protocol:t,hosts:n}=f(c);await Z.save(f(u),{...e,protocol:t,format:t===`format`?e.format:void 0,hosts:n.split(/[\s,]+/).filter(Boolean),replace_grace:f(l)}),U.set({source:f(u)}),v()});function v(){o.clear(),t.onclose()}var b=()=>!0,V=t.onclose;{let i=e=>{var n=oa(),i=K(n);O(i,{onclick:v,children:(e,t)=>{r();var n=h(`Cancel`);C(e,n)},$$slots:{default:!0}});var a=F(i,2);O(a,{type:`submit`,variant:`primary`,get busy(){return g.busy},children:(e,n)=>{r();var i=h();j(()=>T(i,t.tap?`Save`:`Start tap`)),C(e,i)},$$slots:{default:!0}}),C(e,n)},a=Y(()=>t.tap?`Edit the tap ${f(c).name}`:`Set up a tap`);en(e,{get title(){return f(a)},get open(){return b()},set open(e){V(e)},get onsubmit(){return g.run},actions:i,children:(e,i)=>{var a=sa(),o=K(a),v=e=>{N(e,{label:`Name`,hint:`Its players and reports go under this source.`,placeholder:`staging`,required:!0,maxlength:64,get value(){return f(c).name},set value(e){f(c).name=e}})};$(o,e=>{t.tap||e(v)});var b=F(o,2);{let e=Y(()=>f(p)&&`example`in f(p)?f(p).example:`ws://127.0.0.1:2567`);N(b,{label:`Game server`,hint:`A ws, wss, http, https, tcp or udp URL. The tap forwards only to this address.`,get placeholder(){return f(e)},mono:!0,required:!0,get value(){return f(c).settings.upstream},set value(e){f(c).settings.upstream=e}})}var U=F(b,2);{let e=Y(()=>f(p)?.summary);te(U,{label:`Protocol`,get hint(){return f(e)},get options(){return n},get value(){return f(c).protocol},set value(e){f(c).protocol=e}})}var V=F(U,2),T=e=>{(function(e,t){x(t,!0);let n=y(t,`value`,15),i;var a=ia(),o=K(a);nn(o,{label:`Rules`,placeholder:`name: mygame
rules:
  - {from: client, when: {op: join}, fields: {player: name}, step: joined}
  - {from: server, when: {op: welcome}, step: joined}`,rows:6,wrap:`off`,mono:!0,required:!0,get value(){return n()},set value(e){n(e)}});var s=F(o,2),c=z(s);O(c,{small:!0,get icon(){return nt},onclick:()=>i.click(),children:(e,t)=>{r();var n=h(`Load a format file`);C(e,n)},$$slots:{default:!0}});var l=F(c,2);ce(l,e=>i=e,()=>i),q(s),k(`change`,l,async function(){n(await i.files?.[0]?.text()??n()),i.value=``}),C(e,a),J()})(e,{get value(){return f(c).settings.format},set value(e){f(c).settings.format=e}})};$(V,e=>{f(c).protocol===`format`&&e(T)});var D=F(V,2);(function(e,t){x(t,!0);let n=y(t,`value`,15),r=y(t,`replace`,15),i=Y(()=>M.all.some(({name:e})=>e===t.source)),a=R(async e=>f(i)?G(W.GET(`/api/v1/sources/{source}/policy/status`,{params:{path:{source:t.source}},signal:e})):void 0),o=Y(()=>a.data?.unstated===!1?a.data.policy.grace_ms:void 0),s=Y(()=>a.data?.servers.length?a.data.policy.grace_ms:f(o)),c=Y(()=>f(s)&&n()&&n()!==f(s)&&!a.data?.grace_told);on(()=>{f(c)||r(!1)});var l=aa(),u=K(l);{let e=Y(()=>f(o)?`Leave it empty to keep the ${re(f(o))} in the policy of ${t.source}.`:`How long the server holds a dropped player’s slot, such as 30s. The wire does not show it.`);rn(u,{label:`Grace period`,get hint(){return f(e)},get value(){return n()},set value(e){n(e)}})}var p=F(u,2),m=e=>{{let t=Y(()=>re(f(s)));an(e,{get label(){return`Replace the ${f(t)??``} in the policy`},hint:`Game servers that fetch the policy will use the new grace period.`,get checked(){return r()},set checked(e){r(e)}})}};$(p,e=>{f(c)&&f(s)&&e(m)}),C(e,l),J()})(D,{get source(){return f(u)},get value(){return f(c).settings.grace_ms},set value(e){f(c).settings.grace_ms=e},get replace(){return f(l)},set replace(e){B(l,S(e))}});var _=F(D,2);N(_,{label:`Player named by`,hint:`Optional: query:NAME, header:NAME, cookie:NAME, json:PATH, jwt:CLAIM or text:PATTERN.`,mono:!0,get value(){return f(c).settings.player_by},set value(e){f(c).settings.player_by=e}});var A=F(_,2),j=F(z(A),2),d=z(j);N(d,{label:`Listen on`,hint:`By default a free port that only this machine can reach.`,placeholder:`127.0.0.1:7430`,mono:!0,get value(){return f(c).settings.listen},set value(e){f(c).settings.listen=e}});var P=F(d,2);N(P,{label:`Other Colyseus processes`,hint:`The publicAddress of each, with commas between. The tap follows a client to no other host.`,placeholder:`10.0.0.2:2567, 10.0.0.3:2567`,mono:!0,get value(){return f(c).hosts},set value(e){f(c).hosts=e}});var I=F(P,2);N(I,{label:`Certificate file`,hint:`PEM files on the console’s machine. With a certificate, the tap accepts TLS only.`,mono:!0,get value(){return f(c).settings.cert_file},set value(e){f(c).settings.cert_file=e}});var ee=F(I,2);N(ee,{label:`Key file`,mono:!0,get value(){return f(c).settings.key_file},set value(e){f(c).settings.key_file=e}});var L=F(ee,2);N(L,{label:`Server’s CA file`,hint:`For a game server with a private certificate.`,mono:!0,get value(){return f(c).settings.upstream_ca_file},set value(e){f(c).settings.upstream_ca_file=e}}),q(j),q(A);var w=F(A,2),H=e=>{s(e,{tone:`warn`,children:(e,t)=>{r();var n=h(`Any change but the grace period restarts this tap, which disconnects its players.`);C(e,n)},$$slots:{default:!0}})};$(w,e=>{f(m)&&e(H)});var ie=F(w,2),ae=e=>{se(e,{get error(){return g.error}})};$(ie,e=>{g.error&&e(ae)}),C(e,a)},$$slots:{actions:!0,default:!0}})}J()})(e,{get tap(){return f(i).tap},onclose:()=>B(i,void 0)})};$(p,e=>{f(i)&&e(g)});var v=F(p,2);en(v,{get title(){return`Remove the tap ${f(a)??``}?`},get open(){return f(a)!==``},set open(e){B(a,``)},get onsubmit(){return o.run},actions:e=>{var t=eo(),n=K(t);O(n,{onclick:()=>B(a,``),children:(e,t)=>{r();var n=h(`Cancel`);C(e,n)},$$slots:{default:!0}});var i=F(n,2);O(i,{type:`submit`,variant:`danger`,get busy(){return o.busy},children:(e,t)=>{r();var n=h(`Remove tap`);C(e,n)},$$slots:{default:!0}}),C(e,t)},children:(e,t)=>{var n=to(),r=F(K(n),2),i=e=>{se(e,{get error(){return o.error}})};$(r,e=>{o.error&&e(i)}),C(e,n)},$$slots:{actions:!0,default:!0}}),C(e,c),J()})(e,{})},$$slots:{default:!0}})}var u=F(c,2);{let e=Y(()=>f(i)!==void 0);Q(u,{title:`Point a build at the tap`,get done(){return f(e)},children:(e,r)=>{var a=ro(),o=F(K(a),2),s=e=>{ni(e,{get way(){return t.way},get intake(){return f(i)}})};$(o,e=>{f(n)&&(f(i)??!f(n).problem)&&e(s)}),C(e,a)},$$slots:{default:!0}})}Q(F(u,2),{title:`Drop a player`,children:(e,t)=>{var n=io();C(e,n)},$$slots:{default:!0}}),C(e,o)},$$slots:{default:!0}}),J()}function so(e,t,n){return{code:`curl '${e}' \\
  -H 'Authorization: Bearer ${t}' \\
  --data-binary '${n}'`,powershell:`$url = '${e}'
$headers = @{ Authorization = 'Bearer ${t}' }
Invoke-RestMethod $url -Method Post -Headers $headers -Body '${n}'`}}function co(e,t){let n=n=>[...Object.entries(e).map(([e,t])=>`${n}${e}='${t}'`),t].join(`
`);return{code:n(`export `),powershell:n(`$env:`)}}var lo=[{value:`tap`,label:`Tap`,brings:`event`,about:`For testing, with no code: a proxy in front of your real server that watches reconnects and drops players on demand.`},{value:`events`,label:`Server events`,brings:`event`,about:`For production, on any transport: your server says what happens to each session, and takes its grace period from here.`,role:`server`,snippets:function({url:e,key:t,source:n}){let r={REJOIN_CONSOLE:e,REJOIN_KEY:t,REJOIN_SOURCE:n};return[{value:`http`,label:`HTTP`,run:`Paste it into a shell. Any server can post the same, as JSON Lines or an array.`,...so(`${e}/api/v1/sources/${n}/events`,t,`
{"step":"joined","player":"ana","match":"m1","session":"s1"}
{"step":"joined","player":"ana","match":"m1","session":"s2","active":["s1","s2"]}`)},{value:`node`,label:`Node`,run:"Save it as `try.mjs` and run `node try.mjs`.",files:[`reporter.mjs`],code:`import { Reporter } from './reporter.mjs';

const rejoin = new Reporter({
  url: '${e}',
  key: '${t}',
  source: '${n}',
});

const ana = { player: 'ana', match: 'm1' };
rejoin.record('joined', { ...ana, session: 's1' });
rejoin.record('joined', { ...ana, session: 's2', active: ['s1', 's2'] });

console.log('Hold a slot for', rejoin.terms().grace_ms, 'ms');
await rejoin.close();`},{value:`csharp`,label:`Unity and C#`,run:"Put it in a method of your server, such as `Start`, or in the `Program.cs` of `dotnet new console`.",files:[`RejoinReporter.cs`],code:`var rejoin = new Rejoin.Reporter(
    "${e}", "${t}", "${n}");

rejoin.Record(new Rejoin.SessionEvent("joined", "ana", "m1", "s1"));
rejoin.Record(new Rejoin.SessionEvent("joined", "ana", "m1", "s2") {
    Active = new[] { "s1", "s2" } });

System.Console.WriteLine("Hold a slot for " + rejoin.TermsFor().Grace);
rejoin.Dispose();`},{value:`go`,label:`Go`,run:"Move it to a folder `reporter`, save this as `main.go`, and run `go mod init game` and `go run .`",files:[`reporter.go`],code:`package main

import (
	"context"
	"log"

	"game/reporter"
)

func main() {
	rejoin := reporter.New(reporter.Config{
		URL: "${e}", Key: "${t}", Source: "${n}"})

	rejoin.Record(reporter.Event{Step: "joined", Player: "ana", Match: "m1", Session: "s1"})
	rejoin.Record(reporter.Event{Step: "joined", Player: "ana", Match: "m1", Session: "s2",
		Active: []string{"s1", "s2"}})

	if err := rejoin.Close(context.Background()); err != nil {
		log.Fatal(err)
	}
}`},{value:`log`,label:`A log`,run:"Run it beside a server whose log is in a built-in format, or that prints `REJOIN` lines.",...co(r,`rejoin follow server.log`)},{value:`colyseus`,label:`Colyseus`,run:"A whole room that reports every step and obeys the policy. Run it, then join `arena` with a client.",files:[`reporter.mjs`,`colyseus-room.mjs`],...co(r,`npm install "@colyseus/core@0.18.17" "@colyseus/schema@5.0.34" "@colyseus/ws-transport@0.18.4" express@5.3.0
node --experimental-websocket colyseus-room.mjs`)}]}},{value:`report`,label:`Report button`,brings:`report`,about:`For a shipped game: the client records its last drop, and files it when the player complains or a return is refused.`,role:`reporter`,snippets:function({url:e,key:t}){return[{value:`http`,label:`HTTP`,run:`Paste it into a shell. Any engine can post the same.`,...so(`${e}/api/v1/reports`,t,`{
  "player": "ana", "message": "Came back and my sword was gone",
  "outcome": "refused", "reason": "grace_expired", "gap_ms": 34000,
  "policy": {"grace_ms": 30000}, "attributes": {"platform": "android"}
}`)},{value:`web`,label:`Web`,run:"Put it in a module of your game, and call `report` from the Report button.",files:[`recorder.ts`],code:`import { Recorder } from './recorder';

const recorder = new Recorder({
  url: '${e}',
  key: '${t}',
});
recorder.identify({ player: 'ana', match: 'm1' });

recorder.record('dropped', { session: 's1', state: { items: ['sword'] } });
recorder.record('accepted', { session: 's2' });
recorder.record('restored', { session: 's2', state: { items: [] } });
await recorder.report('Came back and my sword was gone');`},{value:`csharp`,label:`Unity and C#`,run:"Put it in a method of your game. In Unity, keep unsent reports in `Application.persistentDataPath`.",files:[`RejoinRecorder.cs`],code:`var recorder = new Rejoin.Recorder(
    "${e}", "${t}", System.IO.Path.GetTempPath());
recorder.Player = "ana";
recorder.Match = "m1";

recorder.Record("dropped", "s1", stateJson: "{\\"items\\":[\\"sword\\"]}");
recorder.Record("accepted", "s2");
recorder.Record("restored", "s2", stateJson: "{\\"items\\":[]}");

var sent = new System.Threading.ManualResetEvent(false);
recorder.Delivered += id => sent.Set();
recorder.Report("Came back and my sword was gone");
sent.WaitOne(15000); // A game would play on, and call Dispose at shutdown.
recorder.Dispose();`}]}},{value:`sentry`,label:`Sentry SDK`,brings:`report`,about:`For an engine that has a Sentry SDK already. Give Rejoin a second client, so that crashes keep going to Sentry.`,role:`reporter`,snippets:function({url:e,key:t}){let n=`${e.replace(`://`,`://${t}@`)}/1`;return[{value:`node`,label:`Node`,run:'Run `npm install "@sentry/node@11.27.0"`, save it as `try.mjs` and run `node try.mjs`.',code:`import * as Sentry from '@sentry/node';

const rejoin = new Sentry.NodeClient({
  dsn: '${n}',
  transport: Sentry.makeNodeTransport,
  stackParser: Sentry.defaultStackParser,
  integrations: [],
});

rejoin.captureEvent({
  message: 'Came back and my sword was gone',
  user: { id: 'ana' },
  tags: { platform: 'android' },
  contexts: {
    reconnect: { outcome: 'refused', reason: 'grace_expired', gap_ms: 34000 },
  },
});
await rejoin.flush();`},{value:`dsn`,label:`Any other SDK`,run:"Give a second client this DSN, and put the report in `contexts.reconnect` or a `reconnect.json` attachment.",code:n}]}},{value:`file`,label:`File`,brings:`row`,about:`For drops that you have logged already: a server's own log, or reports. In a CSV file, name columns at, player, outcome, reason, gap_ms and grace_ms; any other becomes an attribute.`}],uo=e(`<!> <!>`,1),es=e(`<p> </p> <!>`,1),ts=e(`<!> <div class="page"><!> <!> <!></div>`,1);function n(e,t){x(t,!0);let n=M.current&&M.name!==`sim`?M.name:void 0,i=Y(()=>lo.find(({value:e})=>e===U.param(`way`))??lo[0]),o=S({server:``,reporter:``}),s=X(`connect.address`,I.url(`/`).slice(0,-1)),p=L([]),g=R(async e=>n?G(W.GET(`/api/v1/sources/{source}/coverage`,{params:{path:{source:n}},signal:e})):void 0);ee(g,1500,()=>n!==void 0);let v=e=>g.data?.intakes.find(t=>t.way===e),V=Y(()=>lo.map(e=>({...e,count:v(e.value)?.count})));on(()=>le(e=>{B(p,e),U.set({way:`file`})}));var _=ts(),k=K(_);de(k,{title:`Connect`,description:`Every way in ends in the same reports and the same diagnosis`});var A=F(k,2),d=z(A),y=e=>{se(e,{get error(){return g.error},get retry(){return g.reload}})};$(d,e=>{g.error&&e(y)});var te=F(d,2);{x({},!0);let e=Y(()=>cr.find(({stack:e})=>e===U.param(`stack`)));H(te,{title:`What is your game built on?`,actions:t=>{var n=D(),i=K(n),a=e=>{O(e,{onclick:()=>U.go(U.with({stack:void 0})),children:(e,t)=>{r();var n=h(`Close the guide`);C(e,n)},$$slots:{default:!0}})};$(i,t=>{f(e)&&t(a)}),C(t,n)},children:(t,n)=>{var r=ur(),i=K(r);m(i,21,()=>cr,e=>e.stack,(t,n)=>{var r=lr(),i=P(r,!0);j(t=>{l(r,`href`,t),l(r,`aria-current`,f(n)===f(e)),T(i,f(n).title)},[()=>U.with({stack:f(n).stack})]),C(t,r)}),q(i);var a=F(i,2),o=t=>{var n=D(),r=K(n);ue(r,()=>f(e),t=>{(function(e,t){x(t,!0);var n=sr(),r=z(n),i=P(r,!0),a=F(r,2);m(a,16,()=>t.guide.parts,e=>e,(e,t)=>{var n=D(),r=K(n),i=e=>{w(e,{get code(){return t.code},get label(){return t.label},maxHeight:`none`})},a=e=>{var n=D(),r=K(n);u(r,()=>t.html.replace(/data-stack="(.+?)"/g,(e,t)=>`href="${U.with({stack:t})}"`)),C(e,n)};$(r,e=>{`code`in t?e(i):e(a,-1)}),C(e,n)}),q(n),j(()=>{l(n,`aria-label`,t.guide.title),T(i,t.guide.title)}),C(e,n),J()})(t,{get guide(){return f(e)}})}),C(t,n)};$(a,t=>{f(e)&&t(o)}),C(t,r)},$$slots:{actions:!0,default:!0}}),J()}var re=F(te,2);et(re,{label:`Coverage`,width:`280px`,aside:e=>{(function(e,t){x(t,!0);let n=(e,t=a)=>{var n=un();m(n,21,()=>f(o).filter(e=>e.promise===t()),({name:e,title:t,possible:n})=>e,(e,t)=>{let n=()=>f(t).possible;var r=ln(),i=z(r);sn(i,n);var a=F(i);q(r),j(()=>{ae(r,1,b({muted:!n()})),T(a,` ${f(t).title??``}`)}),C(e,r)}),q(n),C(e,n)},r=Y(()=>t.coverage??{}),i=Y(()=>c(f(r).promises,()=>[],!0)),o=Y(()=>c(f(r).findings,()=>[],!0)),s=Y(()=>f(i).filter(e=>e.shown)),l=Y(()=>function(e,t){let n=new Set([...e,...t].flatMap(({send:e=[]})=>e)),r=(e,t)=>e.filter(e=>e.send?.includes(t)).map(({title:e})=>e);return[...n].map(n=>({send:n,promises:r(e,n),findings:r(t,n)})).sort((e,t)=>t.promises.length-e.promises.length||t.findings.length-e.findings.length)}(f(i),f(o)));var u=or(),G=K(u);{let e=Y(()=>t.coverage&&`${f(s).length} of ${f(i).length} promises, from the data so far`);H(G,{title:`What Rejoin can prove`,get description(){return f(e)},children:(e,r)=>{var a=rr(),o=z(a);m(o,17,()=>f(i),e=>e.name,(e,t)=>{var r=er(),i=z(r),a=z(i);sn(a,()=>f(t).shown);var o=F(a),s=F(o),c=e=>{var t=dn();C(e,t)};$(s,e=>{f(t).shown||e(c)}),q(i);var l=F(i,2),u=P(l,!0),G=F(l,2);n(G,()=>f(t).name),q(r),j(()=>{T(o,` ${f(t).title??``} `),T(u,f(t).means)}),C(e,r)},e=>{var t=tr();C(e,t)});var s=F(o,2),c=e=>{var t=nr(),r=F(z(t),2);n(r,()=>void 0),q(t),C(e,t)};$(s,e=>{t.coverage&&e(c)}),q(a),C(e,a)},$$slots:{default:!0}})}var p=F(G,2),h=e=>{H(e,{title:`What to send next`,children:(e,t)=>{var n=D(),r=K(n);m(r,17,()=>f(l),({send:e,promises:t,findings:n})=>e,(e,t,n,r)=>{let i=()=>f(t).promises;var a=ar(),o=z(a),s=z(o);at(s,{get text(){return f(t).send}});var c=F(s,2),l=e=>{var t=ir(),n=P(t);j(e=>T(n,`(${e??``})`),[()=>i().join(`, `)]),C(e,t)};$(c,e=>{i().length>0&&e(l)}),q(o);var u=F(o,2),G=P(u);q(a),j(e=>T(G,`Needed for: ${e??``}`),[()=>[...i(),...f(t).findings].join(`, `)]),C(e,a)}),C(e,n)},$$slots:{default:!0}})};$(p,e=>{f(l).length>0&&e(h)}),C(e,u),J()})(e,{get coverage(){return g.data}})},children:(e,t)=>{H(e,{children:(e,t)=>{tt(e,{label:`Ways in`,get tabs(){return f(V)},get value(){return f(i).value},set value(e){(e=>U.go(U.with({way:e})))(e)},children:(e,t)=>{let r=Y(()=>v(f(i).value));var a=es(),c=K(a),l=P(c,!0),u=F(c,2),G=e=>{var t=D(),a=K(t);ue(a,()=>f(i),e=>{ra(e,{get way(){return f(i)},get source(){return n},get intake(){return f(r)},get key(){return o[f(i).role]},set key(e){o[f(i).role]=e},get address(){return s.value},set address(e){s.value=e}})}),C(e,t)},m=e=>{oo(e,{get way(){return f(i)},get intake(){return f(r)}})},h=e=>{var t=uo(),n=K(t);rt(n,{get files(){return f(p)},set files(e){B(p,e)}});var a=F(n,2),o=e=>{ni(e,{get way(){return f(i)},get intake(){return f(r)}})};$(a,e=>{f(r)&&e(o)}),C(e,t)};$(u,e=>{`role`in f(i)?e(G):f(i).value===`tap`?e(m,1):e(h,-1)}),j(()=>T(l,f(i).about)),C(e,a)},$$slots:{default:!0}})},$$slots:{default:!0}})},$$slots:{aside:!0,default:!0}}),q(A),C(e,_),J()}export{n as default};