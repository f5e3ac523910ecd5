/** Where a snippet sends, and as whom. */
export interface Target {
  url: string;
  key: string;
  source: string;
}

/** A whole program that sends something true to the format, to be run once and then adapted. */
export interface Snippet {
  value: string;
  label: string;
  /** How to run it, with names between backticks. */
  run: string;
  /** The drop-in files that it needs beside it. */
  files?: string[];
  code: string;
  /** The same for PowerShell, where `code` is for a Unix shell. */
  powershell?: string;
}

type Forms = Pick<Snippet, 'code' | 'powershell'>;

function posting(url: string, key: string, body: string): Forms {
  return {
    code: `curl '${url}' \\\n  -H 'Authorization: Bearer ${key}' \\\n  --data-binary '${body}'`,
    powershell: `$url = '${url}'
$headers = @{ Authorization = 'Bearer ${key}' }
Invoke-RestMethod $url -Method Post -Headers $headers -Body '${body}'`,
  };
}

function withVariables(variables: Record<string, string>, commands: string): Forms {
  const after = (prefix: string) =>
    [...Object.entries(variables).map(([name, value]) => `${prefix}${name}='${value}'`), commands].join('\n');
  return { code: after('export '), powershell: after('$env:') };
}

/** Each sends a second join while the first session lingers: the least that proves a duplicate. */
export function eventSnippets({ url, key, source }: Target): Snippet[] {
  const variables = { REJOIN_CONSOLE: url, REJOIN_KEY: key, REJOIN_SOURCE: source };
  return [
    {
      value: 'http',
      label: 'HTTP',
      run: 'Paste it into a shell. Any server can post the same, as JSON Lines or an array.',
      ...posting(
        `${url}/api/v1/sources/${source}/events`,
        key,
        `
{"step":"joined","player":"ana","match":"m1","session":"s1"}
{"step":"joined","player":"ana","match":"m1","session":"s2","active":["s1","s2"]}`,
      ),
    },
    {
      value: 'node',
      label: 'Node',
      run: 'Save it as `try.mjs` and run `node try.mjs`.',
      files: ['reporter.mjs'],
      code: `import { Reporter } from './reporter.mjs';

const rejoin = new Reporter({
  url: '${url}',
  key: '${key}',
  source: '${source}',
});

const ana = { player: 'ana', match: 'm1' };
rejoin.record('joined', { ...ana, session: 's1' });
rejoin.record('joined', { ...ana, session: 's2', active: ['s1', 's2'] });

console.log('Hold a slot for', rejoin.terms().grace_ms, 'ms');
await rejoin.close();`,
    },
    {
      value: 'csharp',
      label: 'Unity and C#',
      run: 'Put it in a method of your server, such as `Start`, or in the `Program.cs` of `dotnet new console`.',
      files: ['RejoinReporter.cs'],
      code: `var rejoin = new Rejoin.Reporter(
    "${url}", "${key}", "${source}");

rejoin.Record(new Rejoin.SessionEvent("joined", "ana", "m1", "s1"));
rejoin.Record(new Rejoin.SessionEvent("joined", "ana", "m1", "s2") {
    Active = new[] { "s1", "s2" } });

System.Console.WriteLine("Hold a slot for " + rejoin.TermsFor().Grace);
rejoin.Dispose();`,
    },
    {
      value: 'go',
      label: 'Go',
      run: 'Move it to a folder `reporter`, save this as `main.go`, and run `go mod init game` and `go run .`',
      files: ['reporter.go'],
      code: `package main

import (
	"context"
	"log"

	"game/reporter"
)

func main() {
	rejoin := reporter.New(reporter.Config{
		URL: "${url}", Key: "${key}", Source: "${source}"})

	rejoin.Record(reporter.Event{Step: "joined", Player: "ana", Match: "m1", Session: "s1"})
	rejoin.Record(reporter.Event{Step: "joined", Player: "ana", Match: "m1", Session: "s2",
		Active: []string{"s1", "s2"}})

	if err := rejoin.Close(context.Background()); err != nil {
		log.Fatal(err)
	}
}`,
    },
    {
      value: 'log',
      label: 'A log',
      run: 'Run it beside a server whose log is in a built-in format, or that prints `REJOIN` lines.',
      ...withVariables(variables, 'rejoin follow server.log'),
    },
    {
      value: 'colyseus',
      label: 'Colyseus',
      run: 'A whole room that reports every step and obeys the policy. Run it, then join `arena` with a client.',
      files: ['reporter.mjs', 'colyseus-room.mjs'],
      ...withVariables(
        variables,
        `npm install "@colyseus/core@0.18.17" "@colyseus/schema@5.0.34" "@colyseus/ws-transport@0.18.4" express@5.3.0
node --experimental-websocket colyseus-room.mjs`,
      ),
    },
  ];
}

/** Each files one player's complaint. */
export function reportSnippets({ url, key }: Target): Snippet[] {
  return [
    {
      value: 'http',
      label: 'HTTP',
      run: 'Paste it into a shell. Any engine can post the same.',
      ...posting(
        `${url}/api/v1/reports`,
        key,
        `{
  "player": "ana", "message": "Came back and my sword was gone",
  "outcome": "refused", "reason": "grace_expired", "gap_ms": 34000,
  "policy": {"grace_ms": 30000}, "attributes": {"platform": "android"}
}`,
      ),
    },
    {
      value: 'web',
      label: 'Web',
      run: 'Put it in a module of your game, and call `report` from the Report button.',
      files: ['recorder.ts'],
      code: `import { Recorder } from './recorder';

const recorder = new Recorder({
  url: '${url}',
  key: '${key}',
});
recorder.identify({ player: 'ana', match: 'm1' });

recorder.record('dropped', { session: 's1', state: { items: ['sword'] } });
recorder.record('accepted', { session: 's2' });
recorder.record('restored', { session: 's2', state: { items: [] } });
await recorder.report('Came back and my sword was gone');`,
    },
    {
      value: 'csharp',
      label: 'Unity and C#',
      run: 'Put it in a method of your game. In Unity, keep unsent reports in `Application.persistentDataPath`.',
      files: ['RejoinRecorder.cs'],
      code: `var recorder = new Rejoin.Recorder(
    "${url}", "${key}", System.IO.Path.GetTempPath());
recorder.Player = "ana";
recorder.Match = "m1";

recorder.Record("dropped", "s1", stateJson: "{\\"items\\":[\\"sword\\"]}");
recorder.Record("accepted", "s2");
recorder.Record("restored", "s2", stateJson: "{\\"items\\":[]}");

var sent = new System.Threading.ManualResetEvent(false);
recorder.Delivered += id => sent.Set();
recorder.Report("Came back and my sword was gone");
sent.WaitOne(15000); // A game would play on, and call Dispose at shutdown.
recorder.Dispose();`,
    },
  ];
}

/** Each uses a client of its own, so that the game's crash reports keep going to Sentry. */
export function sentrySnippets({ url, key }: Target): Snippet[] {
  const dsn = `${url.replace('://', `://${key}@`)}/1`;
  return [
    {
      value: 'node',
      label: 'Node',
      run: 'Run `npm install "@sentry/node@11.27.0"`, save it as `try.mjs` and run `node try.mjs`.',
      code: `import * as Sentry from '@sentry/node';

const rejoin = new Sentry.NodeClient({
  dsn: '${dsn}',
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
await rejoin.flush();`,
    },
    {
      value: 'dsn',
      label: 'Any other SDK',
      run: 'Give a second client this DSN, and put the report in `contexts.reconnect` or a `reconnect.json` attachment.',
      code: dsn,
    },
  ];
}
