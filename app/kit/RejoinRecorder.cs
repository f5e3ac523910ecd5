// Rejoin's recorder for C# game clients, Unity's included (but not WebGL builds). Copy this file into your project.
//
//   var recorder = new Rejoin.Recorder("https://rejoin.example.com", reporterKey, Application.persistentDataPath);
//   recorder.Player = player; recorder.Match = match;
//   recorder.Record("joined", session, token: token);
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

namespace Rejoin
{
    /// <summary>
    /// Remembers the latest drop, and files it when the player asks or when a return is refused.
    /// Use it from one thread. No call waits for the network or the disk.
    /// </summary>
    public sealed class Recorder : IDisposable
    {
        const int MaxSteps = 100, MaxWaitingReports = 20, MaxReportBytes = 1000000;

        public string Player, Match;
        /// <summary>Facts to filter by, such as build and ping_ms. In Unity, platform, connection and build are filled in.</summary>
        public readonly Dictionary<string, object> Attributes = new Dictionary<string, object>();
        /// <summary>Raised on a background thread, with the console's id for the report.</summary>
        public event Action<string> Delivered;

        sealed class Entry
        {
            public string Fields, StateJson;
        }

        readonly string url, key, folder;
        readonly Action<string> warn;
        readonly List<Entry> timeline = new List<Entry>();
        readonly Queue<string> secrets = new Queue<string>();
        readonly Queue<string> unsaved = new Queue<string>();
        readonly AutoResetEvent wake = new AutoResetEvent(true);
        readonly Thread sender;
        Entry grant; // the step that gave the current token
        string identityAtDrop;
        bool away;
        volatile bool closed;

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
        }

        /// <summary>Notes one step: joined, token_issued, dropped, detected, attempted, accepted, refused, restored, synced or closed.</summary>
        /// <param name="token">Only its fingerprint is kept or sent.</param>
        /// <param name="at">Now by default. For dropped, give the time you last heard the server.</param>
        public void Record(string step, string session = null, string token = null, string reason = null,
            string stateJson = null, long? tick = null, DateTimeOffset? at = null)
        {
            string fields = Field("at", (at ?? DateTimeOffset.UtcNow).ToUnixTimeMilliseconds()) + Field("by", "client")
                + Field("session", session) + Field("reason", reason) + Field("tick", tick);
            if (!string.IsNullOrEmpty(token))
            {
                fields += "\"token\":" + Object(Field("fingerprint", Fingerprint(token))) + ",";
                secrets.Enqueue(token);
                if (secrets.Count > MaxSteps) secrets.Dequeue();
            }
            var entry = new Entry { Fields = Field("step", step) + fields, StateJson = stateJson };

            if (!away && new[] { "dropped", "detected", "attempted", "refused", "closed" }.Contains(step)) BeginDrop();
            if (step != "token_issued" || away) timeline.Add(entry);
            if (timeline.Count > MaxSteps) timeline.RemoveAt(MaxSteps / 2); // the two ends tell the story
            if (step == "joined" || step == "token_issued") grant = entry;
            if (step == "accepted" && token != null) grant = new Entry { Fields = Field("step", "token_issued") + fields };

            // The server's own code may never see a refusal, so it is filed without waiting for the player.
            bool turnedAway = step == "refused" && reason != "already_connected";
            if (turnedAway) Report();
            if (turnedAway || step == "synced" || step == "joined") away = false;
        }

        /// <summary>Files the latest drop, with the player's words if there are any.</summary>
        public void Report(string message = null)
        {
            string body = ToJson(message, true);
            if (Encoding.UTF8.GetByteCount(body) > MaxReportBytes) body = ToJson(message, false);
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
            wake.Set();
            if (!sender.Join(500)) Guarded(Save);
        }

        void BeginDrop()
        {
            away = true;
            timeline.Clear();
            if (grant != null) timeline.Add(grant);
            identityAtDrop = Identity();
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
            var steps = timeline.Select(entry => Object(
                entry.Fields + (withStates && !string.IsNullOrEmpty(entry.StateJson) ? "\"state\":" + entry.StateJson : "")));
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
            using (var stream = request.GetRequestStream()) stream.Write(body, 0, body.Length);

            WebResponse response;
            try { response = request.GetResponse(); }
            catch (WebException error) when (error.Response != null) { response = error.Response; }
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
