// Rejoin's reporter for C# game servers, Unity's included. Copy this file into your project.
//
//   var rejoin = new Rejoin.Reporter("https://rejoin.example.com", serverKey, "eu-prod");
//   rejoin.Record(new Rejoin.SessionEvent("joined", player, match, session) { Token = token });
//   rejoin.Record(new Rejoin.SessionEvent("held", player, match, session) { Reason = "timeout", StateJson = state });
//   TimeSpan grace = rejoin.TermsFor(attributes).Grace;
//   rejoin.Dispose(); // at shutdown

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
    /// <summary>One step in the life of a session. Set what you know and leave the rest.</summary>
    public sealed class SessionEvent
    {
        public string Step, Player, Match, Session, Reason, What;
        public DateTimeOffset At = DateTimeOffset.UtcNow;
        /// <summary>Only its fingerprint is sent.</summary>
        public string Token;
        public DateTimeOffset? TokenIssuedAt, TokenExpiresAt;
        /// <summary>The player's open sessions just after this step.</summary>
        public IEnumerable<string> Active;
        /// <summary>The game's name for the seat or character.</summary>
        public string Slot;
        /// <summary>The highest number, and how many, of the client's numbered messages that the server has applied.</summary>
        public long? Seq, Count;
        /// <summary>On held: how long this hold lasts.</summary>
        public TimeSpan? Grace;
        /// <summary>The machine whose clock stamped the step; the reporter's name by default.</summary>
        public string Node;
        public long? Tick;
        /// <summary>JSON text, such as JsonUtility.ToJson gives. A patch follows RFC 6902.</summary>
        public string StateJson, LiveStateJson, PatchJson;
        public bool Harmful;
        public IDictionary<string, object> Attributes;

        public SessionEvent(string step, string player, string match = null, string session = null)
        {
            Step = step;
            Player = player;
            Match = match;
            Session = session;
        }
    }

    /// <summary>The values that govern one player's reconnect.</summary>
    public struct Terms
    {
        /// <summary>The Grace of a slot that is held until the match ends. It is the longest that a timer can wait, 24 days.</summary>
        public static readonly TimeSpan Forever = TimeSpan.FromMilliseconds(int.MaxValue);

        public TimeSpan Grace, TokenLifetime, TokenRenew, HeartbeatTimeout;
        public bool Shielded;
    }

    /// <summary>Sends a server's events to Rejoin, and follows the policy set there. Safe on any thread.</summary>
    public sealed class Reporter : IDisposable
    {
        const int MaxBatchChars = 300000; // under 1 MiB in UTF-8
        static readonly TimeSpan PlayingEvery = TimeSpan.FromSeconds(5);

        /// <summary>The terms until the console first answers.</summary>
        public Terms Defaults = new Terms
        {
            Grace = TimeSpan.FromSeconds(30),
            TokenLifetime = TimeSpan.FromMinutes(5),
            TokenRenew = TimeSpan.FromMinutes(1),
            HeartbeatTimeout = TimeSpan.FromSeconds(8),
            Shielded = true,
        };
        /// <summary>New events are discarded while this much is waiting.</summary>
        public int MaxQueueChars = 8000000;
        /// <summary>How many events were given up, because the queue was full or they were too large.</summary>
        public long Discarded { get; private set; }

        readonly string baseUrl, key, name;
        readonly Action<string> warn;
        readonly Queue<string> queue = new Queue<string>();
        // For each player who has lately played, their latest unsent playing, or null.
        readonly Dictionary<string, string> plays = new Dictionary<string, string>();
        readonly CancellationTokenSource closing = new CancellationTokenSource();
        readonly Thread sender, follower;
        int queuedChars;
        DateTime warnedAt, playsSince = DateTime.UtcNow;
        volatile Dictionary<string, object> policy;

        /// <param name="name">How the console lists this server, and its node; the machine's name by default.</param>
        /// <param name="warn">Called from a background thread, at most once a minute.</param>
        public Reporter(string url, string key, string source, string name = null, Action<string> warn = null)
        {
            baseUrl = url.TrimEnd('/') + "/api/v1/sources/" + Uri.EscapeDataString(source);
            this.key = key;
            this.name = Regex.Replace(name ?? Environment.MachineName, "[^ -~]", "?");
            this.warn = warn ?? Console.Error.WriteLine;
            sender = new Thread(SendQueue) { IsBackground = true };
            sender.Start();
            follower = new Thread(FollowPolicy) { IsBackground = true };
            follower.Start();
        }

        /// <summary>
        /// Queues one event. It never waits for the network. Of a player's playing events it sends only a few:
        /// the first and last between other steps, and two in 5 s.
        /// </summary>
        public void Record(SessionEvent step)
        {
            string line = ToJson(step), who = step.Match + " " + step.Player, unsent;
            lock (queue)
            {
                if (DateTime.UtcNow - playsSince > PlayingEvery) ReleasePlays();
                bool played = plays.TryGetValue(who, out unsent);
                if (step.Step == "playing")
                {
                    plays[who] = played ? line : null;
                    if (played) return;
                }
                else
                {
                    plays.Remove(who);
                    Enqueue(unsent);
                }
                Enqueue(line);
            }
        }

        /// <summary>The latest terms for a player. They stay as they are while the console is down.</summary>
        public Terms TermsFor(IDictionary<string, object> attributes = null)
        {
            var general = policy;
            if (general == null) return Defaults;
            var overrides = (Get(general, "overrides") as List<object> ?? new List<object>()).Cast<Dictionary<string, object>>();
            var special = overrides.FirstOrDefault(candidate => ((Dictionary<string, object>)candidate["when"]).All(
                want => Text(Get(attributes, want.Key)).Equals(Text(want.Value), StringComparison.OrdinalIgnoreCase)));
            Func<string, string> term = field => Text(Get(special, field) ?? Get(general, field));
            Func<string, TimeSpan> span = field => term(field) == "forever"
                ? Terms.Forever
                : TimeSpan.FromMilliseconds(long.Parse(term(field), CultureInfo.InvariantCulture));
            return new Terms
            {
                Grace = span("grace_ms"),
                TokenLifetime = span("token_lifetime_ms"),
                TokenRenew = span("token_renew_ms"),
                HeartbeatTimeout = span("heartbeat_timeout_ms"),
                Shielded = term("while_away") == "shielded",
            };
        }

        /// <summary>Stops following the policy, and waits up to 5 s for a last attempt to send.</summary>
        public void Dispose()
        {
            lock (queue) ReleasePlays();
            closing.Cancel();
            // The runtime would abort a thread that is still inside a request.
            if (sender.Join(5000)) follower.Join(5000);
        }

        void ReleasePlays()
        {
            foreach (string line in plays.Values) Enqueue(line);
            plays.Clear();
            playsSince = DateTime.UtcNow;
        }

        void Enqueue(string line)
        {
            if (line == null) return;
            if (line.Length > MaxBatchChars || queuedChars + line.Length > MaxQueueChars)
            {
                Discarded++;
                return;
            }
            queue.Enqueue(line);
            queuedChars += line.Length;
        }

        void SendQueue()
        {
            for (int delayMs = 100; ;)
            {
                bool last = closing.Token.WaitHandle.WaitOne(delayMs);
                try
                {
                    while (SendBatch()) { }
                    delayMs = 100;
                }
                catch (Exception error)
                {
                    Warn("events are waiting: " + error.Message);
                    delayMs = Math.Min(2 * delayMs, 5000);
                }
                if (last) return;
            }
        }

        // A batch leaves the queue only once it is acknowledged. Rejoin ignores events that it gets twice.
        bool SendBatch()
        {
            int chars = 0;
            List<string> batch;
            lock (queue) batch = queue.TakeWhile(line => (chars += line.Length) <= MaxBatchChars).ToList();
            if (batch.Count == 0) return false;

            var request = Request("/events", 10000);
            request.Method = "POST";
            request.ContentType = "application/x-ndjson";
            string answer, etag;
            int status = Exchange(request, string.Join("\n", batch), out answer, out etag);
            if (status >= 300 && status != 400 && status != 413 && status != 422) throw new IOException(answer);
            if (status >= 300 || answer.Contains("\"problems\":[{")) Warn("an event was refused: " + answer);
            lock (queue)
            {
                batch.ForEach(line => queuedChars -= queue.Dequeue().Length);
                return queuedChars > MaxBatchChars || closing.IsCancellationRequested;
            }
        }

        void FollowPolicy()
        {
            for (string known = null; !closing.IsCancellationRequested;)
            {
                try
                {
                    var request = Request("/policy?wait=30s", 45000);
                    if (known != null) request.Headers["If-None-Match"] = known;
                    string answer, etag;
                    int status;
                    using (closing.Token.Register(request.Abort)) status = Exchange(request, null, out answer, out etag);
                    if (status == 304) continue;
                    if (status != 200 || etag == null) throw new IOException(answer);
                    var tokens = Regex.Matches(answer, @"""(\\.|[^""\\])*""|[{}\[\]]|[\w.+-]+").Cast<Match>();
                    policy = (Dictionary<string, object>)Parse(new Queue<string>(tokens.Select(token => token.Value)));
                    known = etag;
                }
                catch (Exception error)
                {
                    if (!closing.Token.WaitHandle.WaitOne(1000)) Warn("keeping the last policy: " + error.Message);
                }
            }
        }

        HttpWebRequest Request(string path, int timeoutMs)
        {
            var request = (HttpWebRequest)WebRequest.Create(baseUrl + path);
            request.Timeout = request.ReadWriteTimeout = timeoutMs;
            request.ServicePoint.Expect100Continue = false;
            request.ServicePoint.ConnectionLimit = 64; // each long poll holds one, and the default is 2
            request.Headers["Authorization"] = "Bearer " + key;
            request.Headers["Rejoin-Server"] = name;
            return request;
        }

        static int Exchange(HttpWebRequest request, string body, out string answer, out string etag)
        {
            if (body != null)
            {
                byte[] bytes = Encoding.UTF8.GetBytes(body);
                using (var stream = request.GetRequestStream()) stream.Write(bytes, 0, bytes.Length);
            }
            WebResponse response;
            try { response = request.GetResponse(); }
            catch (WebException error) when (error.Response != null) { response = error.Response; }
            using (response)
            {
                answer = new StreamReader(response.GetResponseStream()).ReadToEnd();
                etag = response.Headers["ETag"];
                return (int)((HttpWebResponse)response).StatusCode;
            }
        }

        void Warn(string message)
        {
            if (DateTime.UtcNow - warnedAt < TimeSpan.FromMinutes(1)) return;
            warnedAt = DateTime.UtcNow;
            warn("Rejoin: " + message);
        }

        string ToJson(SessionEvent step)
        {
            string fingerprint = string.IsNullOrEmpty(step.Token) ? null : Fingerprint(step.Token);
            string json = Object(
                "at", Time(step.At), "step", Quote(step.Step), "by", Quote("server"),
                "player", Quote(step.Player), "match", Quote(step.Match), "session", Quote(step.Session),
                "reason", Quote(step.Reason), "what", Quote(step.What), "tick", Scalar(step.Tick),
                "slot", Quote(step.Slot), "seq", Scalar(step.Seq), "count", Scalar(step.Count), "node", Quote(step.Node ?? name),
                "grace_ms", step.Grace >= Terms.Forever ? Quote("forever") : Scalar((long?)step.Grace?.TotalMilliseconds),
                "token", fingerprint == null ? null : Object(
                    "fingerprint", Quote(fingerprint), "issued_at", Time(step.TokenIssuedAt), "expires_at", Time(step.TokenExpiresAt)),
                "active", step.Active == null ? null : "[" + string.Join(",", step.Active.Select(Quote)) + "]",
                "state", Finite(step.StateJson), "live_state", Finite(step.LiveStateJson), "patch", Finite(step.PatchJson),
                "harmful", step.Harmful ? "true" : null,
                "attributes", step.Attributes == null ? null : Object(
                    step.Attributes.SelectMany(pair => new[] { pair.Key, Scalar(pair.Value) }).ToArray()));
            // A shorter token would match ordinary words.
            if (fingerprint != null && step.Token.Length >= 8) json = json.Replace(Escape(step.Token), "token:" + fingerprint);
            return json.Replace('\n', ' ');
        }

        /// <summary>The first 16 hex digits of a secret's SHA-256.</summary>
        public static string Fingerprint(string secret)
        {
            using (var sha = SHA256.Create())
                return string.Concat(sha.ComputeHash(Encoding.UTF8.GetBytes(secret)).Take(8).Select(b => b.ToString("x2")));
        }

        // Unity ships no general JSON library, so the little that is needed is here.
        static string Object(params string[] namesAndJson) => "{" + string.Join(",", Enumerable.Range(0, namesAndJson.Length / 2)
            .Where(i => !string.IsNullOrEmpty(namesAndJson[2 * i + 1]))
            .Select(i => Quote(namesAndJson[2 * i]) + ":" + namesAndJson[2 * i + 1])) + "}";

        static string Scalar(object value) =>
            value == null ? null : !(value is string) && Regex.IsMatch(Text(value), @"^(True|False|-?\d+(\.\d+)?)$") ? Text(value).ToLowerInvariant() : Quote(Text(value));

        // JsonUtility writes NaN and Infinity, which are not JSON. A string is matched only to pass over it.
        static string Finite(string json) => json == null ? null
            : Regex.Replace(json, @"""(\\.|[^""\\])*""|NaN|-?Infinity", found => found.Value[0] == '"' ? found.Value : "null");

        static string Time(DateTimeOffset? at) => Scalar(at?.ToUnixTimeMilliseconds());

        static string Quote(string text) => text == null ? null : "\"" + Escape(text) + "\"";

        static string Escape(string text) => Regex.Replace(text, @"[""\\\x00-\x1f]", c => "\\u" + ((int)c.Value[0]).ToString("x4"));

        static string Text(object value) => Convert.ToString(value, CultureInfo.InvariantCulture);

        static object Get(IDictionary<string, object> fields, string field) =>
            fields != null && fields.ContainsKey(field) ? fields[field] : null;

        // Gives dictionaries, lists and, for every scalar, its text.
        static object Parse(Queue<string> tokens)
        {
            string token = tokens.Dequeue();
            if (token != "{" && token != "[") return token[0] == '"' ? Regex.Unescape(token.Substring(1, token.Length - 2)) : token;
            var items = new List<object>();
            while (tokens.Peek() != "}" && tokens.Peek() != "]") items.Add(Parse(tokens));
            if (tokens.Dequeue() == "]") return items;
            return Enumerable.Range(0, items.Count / 2).ToDictionary(i => (string)items[2 * i], i => items[2 * i + 1]);
        }
    }
}
