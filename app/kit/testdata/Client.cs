// A game that resumes, is refused, or reports a line of input, where the decimal mark is a comma.
using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.IO;
using System.Threading;
using Rejoin;

static class Client
{
    const string Token = "hunter22";

    static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        if (Environment.GetEnvironmentVariable("MAIN_LOOP") != null) SynchronizationContext.SetSynchronizationContext(new Loop());
        Func<string, string> env = Environment.GetEnvironmentVariable;
        var input = new StreamReader(Console.OpenStandardInput());
        Action<string> warn = (env("SHOW_WARNINGS") == null ? Console.Error : Console.Out).WriteLine;
        using (var recorder = new Recorder(env("REJOIN_CONSOLE"), env("REJOIN_KEY"), ".", warn) { Player = "ana", Match = "m" })
        {
            recorder.Attributes["ping_ms"] = 18.5;
            recorder.Record("joined", "s1", Token);
            for (string line; (line = input.ReadLine()) != null; Console.WriteLine("done"))
            {
                if (line == "resume" || line == "refuse") Return(recorder, line == "resume");
                else if (line == "freeze") Freeze(recorder);
                else if (line == "switch") recorder.Player = "ben";
                else recorder.Report(line);
            }
        }
        Console.WriteLine("disposed");
        Runtime.Exit(0);
    }

    // The game's own thread stands still, as on a phone in the background. Then the game is deaf to the player.
    static void Freeze(Recorder recorder)
    {
        for (int n = 1; n <= 500; n++) recorder.Record("playing", "s1", slot: "red", seq: n, count: n);
        Thread.Sleep(3100);
        recorder.Record("dropped", "s1");
        recorder.Record("accepted", "s2", slot: "red");
        recorder.Record("synced", "s2");
        recorder.Acted();
        for (var until = DateTime.UtcNow.AddSeconds(6.1); DateTime.UtcNow < until;) Loop.RunNext();
    }

    // Runs what is posted to it only when the game asks, as Unity's main loop does.
    sealed class Loop : SynchronizationContext
    {
        static readonly BlockingCollection<Action> Posted = new BlockingCollection<Action>();

        public override void Post(SendOrPostCallback work, object state) => Posted.Add(() => work(state));

        public static void RunNext() => Posted.Take()();
    }

    static void Return(Recorder recorder, bool accepted)
    {
        recorder.Record("dropped", "s1", stateJson: "{\"bag\": [\"sword\", \"NaN\", NaN, -Infinity]}", tick: 7);
        recorder.Record("attempted", token: Token);
        if (!accepted)
        {
            recorder.Record("refused", reason: "grace_expired");
            return;
        }
        recorder.Record("accepted", "s2", "the-next-token");
        recorder.Record("restored", "s2", stateJson: "{\"bag\": []}");
        recorder.Record("synced", "s2");
    }
}
