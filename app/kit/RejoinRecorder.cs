// Rejoin's recorder for C# game clients, Unity's included (but not WebGL builds). Copy this file into your project.
//
//   var recorder = new Rejoin.Recorder("https://rejoin.example.com", reporterKey, Application.persistentDataPath);
//   recorder.Player = player; recorder.Match = match;
//   recorder.Record("joined", session, token: token);
//   recorder.Acted(); // the player did something, and then, once the server confirms it:
//   recorder.Record("playing", session, slot: slot, seq: seq, count: count);
//   recorder.Record("dropped", session, stateJson: JsonUtility.ToJson(state));
//   recorder.Record("attempted", token: token); // then accepted, restored and synced; or refused
//   recorder.Report("Came back and my sword was gone");

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;

#if NET
#pragma warning disable 8600, 8601, 8602, 8603, 8604, 8618, 8620, 8622, 8625 // C# 6 cannot mark what may be null
#pragma warning disable SYSLIB0014 // WebRequest is the one client that every Unity has
#endif

namespace Rejoin
{
    /// <summary>
    /// Remembers the latest drop, and files it when the player asks or when only the client can know that it went wrong.
    /// Make it on the game's main thread, and use it there. No call waits for the network or the disk.
    /// </summary>
    public sealed class Recorder : IDisposable
    {
        const int MaxSteps = 100, MaxWaitingReports = 20, MaxReportBytes = 1000000;
        const long BeatMs = 1000, ShortestSleepMs = 3000, StallMs = 5000;
        const long SleepMattersMs = 30000; // a sleep that ended longer before a drop is no part of it
        static readonly string[] DropSteps = { "dropped", "detected", "attempted", "refused", "closed" };
        static readonly string[] EntrySteps = { "joined", "accepted", "returned" };
        static readonly string[] BackSteps = { "synced", "playing", "joined", "returned" };

        /// <summary>Another player's reports hold nothing of the last one's drops.</summary>
        public string Player
        {
            get { return player; }
            set
            {
                lock (timeline)
                {
                    if (player != null && value != player) ForgetPlayer();
                    player = value;
                }
            }
        }
        public string Match;
        /// <summary>Names the machine whose clock stamps the steps.</summary>
        public string Node = "client";
        /// <summary>Facts to filter by, such as build and ping_ms. In Unity, platform, connection and build are filled in.</summary>
        public readonly Dictionary<string, object> Attributes = new Dictionary<string, object>();
        /// <summary>Raised on a background thread, with the console's id for the report.</summary>
        public event Action<string> Delivered;

        sealed class Entry
        {
            public string Step, Slot, Fields, StateJson, LiveStateJson;
            public long At;
            public bool HasToken;
        }

        readonly string url, key, folder;
        readonly Action<string> warn;
        readonly List<Entry> timeline = new List<Entry>();
        readonly Queue<string> secrets = new Queue<string>();
        readonly Queue<string> unsaved = new Queue<string>();
        readonly AutoResetEvent wake = new AutoResetEvent(true);
        readonly CancellationTokenSource givingUp = new CancellationTokenSource();
        readonly Thread sender;
        readonly Timer heartbeat;
        readonly HashSet<string> filed = new HashSet<string>(); // what has filed itself since the drop began
        string player, identityAtDrop;
        bool away;
        volatile bool closed, beatPending;

        // These lead up to the next drop.
        Entry grant; // the step that gave the current token
        Entry firstPlay, lastPlay; // of this session
        readonly List<Entry> sleep = new List<Entry>();
        string currentSlot;

        long awakeAt = Now;
        long? actedAt; // the oldest action of which nothing has come

        static long Now => DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();

        /// <param name="key">A reporter key, which is safe to ship in a game.</param>
        /// <param name="dataPath">Where reports wait, across launches too, until they are delivered.</param>
        public Recorder(string url, string key, string dataPath, Action<string> warn = null)
        {
            this.url = url.TrimEnd('/') + "/api/v1/reports";
            this.key = key;
            this.warn = warn ?? Console.Error.WriteLine;
            folder = Path.Combine(dataPath, "rejoin-reports");
            sender = new Thread(SendReports) { IsBackground = true };
            sender.Start();

            // The beat runs on the game's own thread where it can: Android pauses that one, and lets the others run.
            var game = SynchronizationContext.Current ?? new SynchronizationContext();
            heartbeat = new Timer(_ =>
            {
                if (beatPending) return;
                beatPending = true;
                game.Post(Beat, null);
            }, null, BeatMs, BeatMs);
        }

        /// <summary>Says that the player did something. If no playing follows within 5 s, stalled is recorded.</summary>
        public void Acted()
        {
            lock (timeline)
            {
                NoticeSleep();
                actedAt = actedAt ?? Now;
            }
        }

        /// <summary>
        /// Notes one step: joined, token_issued, playing, failed, dropped, detected, attempted, accepted, returned,
        /// refused, restored, synced, gave_up or closed. playing may come many times a second.
        /// </summary>
        /// <param name="token">Only its fingerprint is kept or sent.</param>
        /// <param name="at">Now by default. For dropped, give the time you last heard the server.</param>
        /// <param name="slot">The game's name for the seat or character.</param>
        /// <param name="seq">The highest number among the server's numbered messages that the client has applied.</param>
        /// <param name="count">How many of them it has applied.</param>
        /// <param name="what">On failed: which assertion.</param>
        /// <param name="liveStateJson">On restored: the world's own state of the player, if the server tells it.</param>
        public void Record(string step, string session = null, string token = null, string reason = null,
            string stateJson = null, long? tick = null, DateTimeOffset? at = null,
            string slot = null, long? seq = null, long? count = null, string what = null, string liveStateJson = null)
        {
            var entry = new Entry
            {
                Step = step, At = at?.ToUnixTimeMilliseconds() ?? Now, Slot = slot, HasToken = !string.IsNullOrEmpty(token),
                StateJson = stateJson, LiveStateJson = liveStateJson,
                Fields = Field("session", session) + Field("reason", reason) + Field("tick", tick)
                    + Field("seq", seq) + Field("count", count) + Field("what", what),
            };
            lock (timeline)
            {
                if (entry.HasToken)
                {
                    entry.Fields += "\"token\":" + Object(Field("fingerprint", Fingerprint(token))) + ",";
                    secrets.Enqueue(token);
                    if (secrets.Count > MaxSteps) secrets.Dequeue();
                }
                NoticeSleep();
                if (!away && DropSteps.Contains(step)) BeginDrop(entry.At);
                Remember(entry);

                // The server's own code may never learn of these, so they are filed without waiting for the player.
                bool turnedAway = step == "refused" && reason != "already_connected";
                bool frozen = step == "stalled" && identityAtDrop != null && firstPlay == null;
                if ((turnedAway || frozen || step == "gave_up" || step == "failed") && filed.Add(step + " " + what)) Report();
                if (turnedAway || BackSteps.Contains(step)) away = false;
            }
        }

        /// <summary>Files the latest drop, with the player's words if there are any.</summary>
        public void Report(string message = null)
        {
            string body;
            lock (timeline)
            {
                body = ToJson(message, true);
                if (Encoding.UTF8.GetByteCount(body) > MaxReportBytes) body = ToJson(message, false);
            }
            lock (unsaved)
            {
                unsaved.Enqueue(body);
                if (unsaved.Count > MaxWaitingReports) unsaved.Dequeue();
            }
            wake.Set();
        }

        /// <summary>Stops sending. Reports that are still waiting go with the next Recorder.</summary>
        public void Dispose()
        {
            closed = true;
            heartbeat.Dispose();
            wake.Set();
            if (sender.Join(500)) return;
            // End the request, or the runtime would abort the thread in the middle of it.
            givingUp.Cancel();
            if (!sender.Join(5000)) Guarded(Save);
        }

        void Remember(Entry entry)
        {
            string step = entry.Step;
            if (step == "playing")
            {
                // A session's first and latest prove all that the others would.
                if (lastPlay != firstPlay) timeline.Remove(lastPlay);
                firstPlay = firstPlay ?? entry;
                lastPlay = entry;
            }
            bool sleeps = step == "suspended" || step == "woke";
            if (step == "suspended") sleep.Clear();
            if (sleeps) sleep.Add(entry);
            if (away || !(sleeps || step == "token_issued")) timeline.Add(entry);
            if (timeline.Count > MaxSteps) timeline.RemoveAt(MaxSteps / 2); // the two ends tell the story

            if (EntrySteps.Contains(step))
            {
                firstPlay = lastPlay = null;
                currentSlot = null;
            }
            currentSlot = entry.Slot ?? currentSlot;
            if (step == "joined") grant = entry;
            if (step == "token_issued" || step == "accepted" && entry.HasToken)
                grant = new Entry { Step = "token_issued", At = entry.At, Slot = currentSlot, Fields = entry.Fields };
            if (step != "token_issued" && step != "failed") actedAt = null;
        }

        void Beat(object unused)
        {
            beatPending = false;
            lock (timeline)
            {
                NoticeSleep();
                if (!closed && !away && Now - actedAt >= StallMs) Record("stalled");
            }
        }

        // Nothing runs in a paused app or on a sleeping device, so a missed beat shows that it slept.
        void NoticeSleep()
        {
            long from = awakeAt;
            awakeAt = Now;
            if (awakeAt - from < ShortestSleepMs) return;
            Remember(new Entry { Step = "suspended", At = from });
            Remember(new Entry { Step = "woke", At = awakeAt });
        }

        void BeginDrop(long at)
        {
            away = true;
            timeline.Clear();
            timeline.AddRange(new[] { grant, lastPlay }.Where(entry => entry != null));
            if (sleep.Any(entry => entry.At > at - SleepMattersMs)) timeline.AddRange(sleep);
            firstPlay = lastPlay = null;
            sleep.Clear();
            filed.Clear();
            identityAtDrop = Identity();
        }

        void ForgetPlayer()
        {
            identityAtDrop = currentSlot = null;
            grant = firstPlay = lastPlay = null;
            actedAt = null;
            away = false;
            timeline.Clear();
            filed.Clear();
        }

        string Identity()
        {
            var attributes = new Dictionary<string, object>();
#if UNITY_5_3_OR_NEWER
            attributes["platform"] = UnityEngine.Application.platform.ToString()
                .Replace("Player", "").Replace("IPhone", "ios").Replace("OSX", "macos").ToLowerInvariant();
            attributes["build"] = UnityEngine.Application.version;
            if (UnityEngine.Application.internetReachability == UnityEngine.NetworkReachability.ReachableViaCarrierDataNetwork)
                attributes["connection"] = "cellular";
#endif
            foreach (var pair in Attributes) attributes[pair.Key] = pair.Value;
            return Field("player", Player) + Field("match", Match)
                + "\"attributes\":" + Object(string.Concat(attributes.Select(pair => Field(pair.Key, pair.Value)))) + ",";
        }

        string ToJson(string message, bool withStates)
        {
            Func<string, string, string> state = (name, text) =>
                withStates && !string.IsNullOrEmpty(text) ? "\"" + name + "\":" + Finite(text) + "," : "";
            var steps = timeline.Select(entry => Object(
                Field("step", entry.Step) + Field("at", entry.At) + Field("by", "client") + Field("node", Node) + Field("slot", entry.Slot)
                + entry.Fields + state("state", entry.StateJson) + state("live_state", entry.LiveStateJson)));
            string json = Object((identityAtDrop ?? Identity()) + Field("client_id", Guid.NewGuid()) + Field("message", message)
                + "\"timeline\":[" + string.Join(",", steps) + "]");
            return secrets.Where(secret => secret.Length >= 8) // a shorter one would match ordinary words
                .Aggregate(json, (text, secret) => text.Replace(Escape(secret), "token:" + Fingerprint(secret)));
        }

        void SendReports()
        {
            for (int retryMs = Timeout.Infinite; !closed;)
            {
                wake.WaitOne(retryMs);
                bool saved = Guarded(Save);
                bool sent = closed || Guarded(() => Waiting().ForEach(Deliver));
                retryMs = saved && sent ? Timeout.Infinite : Math.Min(Math.Max(2 * retryMs, 500), 60000);
            }
            Guarded(Save);
        }

        void Save()
        {
            Directory.CreateDirectory(folder);
            string[] bodies;
            lock (unsaved) bodies = unsaved.ToArray();
            foreach (string body in bodies)
            {
                // Written under another name first, so that half a report is never sent.
                string path = Path.Combine(folder, DateTime.UtcNow.Ticks + "-" + Guid.NewGuid());
                File.WriteAllBytes(path, Encoding.UTF8.GetBytes(body));
                File.Move(path, path + ".json");
                lock (unsaved) if (unsaved.Count > 0 && unsaved.Peek() == body) unsaved.Dequeue();
            }
            var waiting = Waiting();
            waiting.Take(waiting.Count - MaxWaitingReports).ToList().ForEach(File.Delete);
        }

        List<string> Waiting() => Directory.GetFiles(folder, "*.json").OrderBy(path => path, StringComparer.Ordinal).ToList();

        void Deliver(string path)
        {
            var request = (HttpWebRequest)WebRequest.Create(url);
            request.Method = "POST";
            request.ContentType = "application/json";
            request.Timeout = request.ReadWriteTimeout = 15000;
            request.Headers["Authorization"] = "Bearer " + key;
            byte[] body = File.ReadAllBytes(path);

            WebResponse response;
            using (givingUp.Token.Register(request.Abort))
            {
                using (var stream = request.GetRequestStream()) stream.Write(body, 0, body.Length);
                try { response = request.GetResponse(); }
                catch (WebException error) when (error.Response != null) { response = error.Response; }
            }
            using (response)
            {
                string answer = new StreamReader(response.GetResponseStream()).ReadToEnd();
                int status = (int)((HttpWebResponse)response).StatusCode;
                var id = Regex.Match(answer, @"""id"":\s*""([^""]+)"""); // a Wi-Fi sign-in page answers 200 too
                if (!id.Success && status != 400 && status != 413 && status != 422) throw new IOException(answer);
                File.Delete(path);
                if (id.Success) Delivered?.Invoke(id.Groups[1].Value);
                else warn("Rejoin refused a report: " + answer);
            }
        }

        bool Guarded(Action work)
        {
            try
            {
                work();
                return true;
            }
            catch (Exception error)
            {
                warn("Rejoin: reports are waiting: " + error.Message);
                return false;
            }
        }

        static string Fingerprint(string secret)
        {
            using (var sha = SHA256.Create())
                return string.Concat(sha.ComputeHash(Encoding.UTF8.GetBytes(secret)).Take(8).Select(b => b.ToString("x2")));
        }

        // JsonUtility writes NaN and Infinity, which are not JSON. A string is matched only to pass over it.
        static string Finite(string json) => json == null ? null
            : Regex.Replace(json, @"""(\\.|[^""\\])*""|NaN|-?Infinity", found => found.Value[0] == '"' ? found.Value : "null");

        static string Object(string fields) => "{" + fields.TrimEnd(',') + "}";

        // Gives "name":value and a comma, or nothing for null.
        static string Field(string name, object value)
        {
            if (value == null) return "";
            string text = Convert.ToString(value, CultureInfo.InvariantCulture);
            bool bare = !(value is string) && Regex.IsMatch(text, @"^(True|False|-?\d+(\.\d+)?)$");
            return "\"" + Escape(name) + "\":" + (bare ? text.ToLowerInvariant() : "\"" + Escape(text) + "\"") + ",";
        }

        static string Escape(string text) => Regex.Replace(text, @"[""\\\x00-\x1f]", c => "\\u" + ((int)c.Value[0]).ToString("x4"));
    }
}
