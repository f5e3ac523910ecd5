// A game that resumes, is refused, or reports a line of input, where the decimal mark is a comma.
using System;
using System.Globalization;
using System.IO;
using Rejoin;

static class Client
{
    const string Token = "hunter22";

    static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Func<string, string> env = Environment.GetEnvironmentVariable;
        var input = new StreamReader(Console.OpenStandardInput());
        using (var recorder = new Recorder(env("REJOIN_CONSOLE"), env("REJOIN_KEY"), ".") { Player = "ana", Match = "m" })
        {
            recorder.Attributes["ping_ms"] = 18.5;
            recorder.Record("joined", "s1", Token);
            for (string line; (line = input.ReadLine()) != null; Console.WriteLine("done"))
            {
                if (line == "resume" || line == "refuse") Return(recorder, line == "resume");
                else recorder.Report(line);
            }
        }
    }

    static void Return(Recorder recorder, bool accepted)
    {
        recorder.Record("dropped", "s1", stateJson: "{\"bag\": [\"sword\"]}", tick: 7);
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
