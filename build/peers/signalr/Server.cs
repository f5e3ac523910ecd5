// A SignalR game with stateful reconnect. A seat belongs to the player named in the URL.
// Usage: PORT=N dotnet Server.dll [forgetful]. Prints its address.
// A forgetful server gives every new connection a new seat, which is a bug.
using System.Collections.Concurrent;
using Microsoft.AspNetCore.SignalR;

var builder = WebApplication.CreateBuilder();
builder.Logging.ClearProviders();
builder.WebHost.UseUrls($"http://127.0.0.1:{Environment.GetEnvironmentVariable("PORT") ?? "0"}");
builder.Services.AddSingleton(new Seats(Forgetful: args.Contains("forgetful")));
// Blazor brings SignalR's MessagePack protocol under the name "blazorpack", so no package is needed.
builder.Services.AddServerSideBlazor();
builder.Services.AddSignalR().AddHubOptions<Game>(hub => hub.SupportedProtocols = ["json", "blazorpack"]);

var app = builder.Build();
app.MapHub<Game>("/game", endpoint => endpoint.AllowStatefulReconnects = true);
await app.StartAsync();
Console.WriteLine(app.Urls.First());
await app.WaitForShutdownAsync();

record Seats(bool Forgetful)
{
    readonly ConcurrentDictionary<string, string> taken = new();
    int count;

    public string Of(string player, string connection) =>
        taken.GetOrAdd(Forgetful ? connection : player, _ => $"seat-{Interlocked.Increment(ref count)}");
}

class Game(Seats seats) : Hub
{
    string Player => Context.GetHttpContext()!.Request.Query["player"].ToString();

    public override Task OnConnectedAsync()
    {
        if (Player == "banned") throw new HubException("This player is banned.");
        Context.Items["seat"] = seats.Of(Player, Context.ConnectionId);
        Console.Error.WriteLine($"{Player} connected as {Context.ConnectionId}");
        return Task.CompletedTask;
    }

    public override Task OnDisconnectedAsync(Exception? cause)
    {
        Console.Error.WriteLine($"{Player} disconnected as {Context.ConnectionId}");
        return Task.CompletedTask;
    }

    public Task Move() => Clients.Caller.SendAsync("moved", Context.Items["seat"]);

    public void Kick() => Context.Abort();
}
