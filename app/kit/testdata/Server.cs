// A game server that does what each line of input says, where the decimal mark is a comma.
using System;
using System.Collections.Generic;
using System.Globalization;
using Rejoin;

static class Server
{
    const string Token = "hunter22";

    static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Func<string, string> env = Environment.GetEnvironmentVariable;
        using (var rejoin = new Reporter(env("REJOIN_CONSOLE"), env("REJOIN_KEY"), "eu", "game-1") { MaxQueueChars = 20000 })
            for (string line; (line = Console.ReadLine()) != null;)
                Console.WriteLine(line == "terms" ? Terms(rejoin) : line == "flood" ? Flood(rejoin)
                    : line.StartsWith("play") ? Play(rejoin, line.Split(' ')[1]) : Drop(rejoin, line.Split(' ')[1]));
        Runtime.Exit(0);
    }

    static string Play(Reporter rejoin, string player)
    {
        rejoin.Record(new SessionEvent("joined", player, "m", "s1") { Slot = "red" });
        for (int n = 1; n <= 1000; n++) rejoin.Record(new SessionEvent("playing", player, "m", "s1") { Seq = n, Count = n });
        rejoin.Record(new SessionEvent("held", player, "m", "s1") { Reason = "timeout", Grace = rejoin.TermsFor().Grace });
        rejoin.Record(new SessionEvent("accepted", player, "m", "s2") { Slot = "red" });
        rejoin.Record(new SessionEvent("playing", player, "m", "s2") { Seq = 1003, Count = 1001 });
        return "discarded " + rejoin.Discarded;
    }

    static string Terms(Reporter rejoin) => rejoin.TermsFor().Grace.TotalMilliseconds + " "
        + rejoin.TermsFor(new Dictionary<string, object> { { "connection", "cellular" } }).Grace.TotalMilliseconds;

    static string Drop(Reporter rejoin, string player)
    {
        const string state = "{\n\"score\": 3, \"speed\": [NaN,-Infinity], \"token\": \"" + Token + "\"}";
        var attributes = new Dictionary<string, object> { { "ping_ms", 18.5 }, { "region", "São Paulo" } };
        rejoin.Record(new SessionEvent("joined", player, "m", "s1") { Token = Token, Attributes = attributes });
        rejoin.Record(new SessionEvent("held", player, "m", "s1") { Reason = "timeout", Token = Token, StateJson = state });
        rejoin.Record(new SessionEvent("changed", player, "m") { PatchJson = "[{\"op\": \"replace\", \"path\": \"/score\", \"value\": 4}]" });
        rejoin.Record(new SessionEvent("no_such_step", player));
        rejoin.Record(new SessionEvent("accepted", player, "m", "s2") { Active = new[] { "s2" } });
        rejoin.Record(new SessionEvent("restored", player, "m", "s2") { Token = Token, StateJson = state, Tick = 7 });
        return "dropped";
    }

    static string Flood(Reporter rejoin)
    {
        for (int i = 0; i < 1000; i++) rejoin.Record(new SessionEvent("joined", "p" + i, session: "s"));
        return rejoin.Discarded > 0 ? "discarded" : "kept";
    }
}
