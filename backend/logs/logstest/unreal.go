// Package logstest writes logs whose contents are known, for tests and benchmarks.
package logstest

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"
)

// Unreal is the log of a busy Unreal server. A session takes five lines.
type Unreal struct {
	Seed     uint64
	Sessions int           // two in five time out, and most of those come back
	Every    time.Duration // how often a session starts, on average
	Noise    int           // other lines for each line about a connection
}

// Truth is what the log holds.
type Truth struct {
	Timeouts int
	Returns  int // within ten minutes of a timeout
}

type entry struct {
	at   time.Time
	text string
}

// Start is when the log begins.
var Start = time.Date(2027, time.January, 2, 10, 0, 0, 0, time.UTC)

// Write writes the log, and says what is in it.
func (u Unreal) Write(w io.Writer) (Truth, error) {
	random := rand.New(rand.NewPCG(u.Seed, 0))
	entries, truth := u.connections(random)
	slices.SortStableFunc(entries, func(a, b entry) int { return a.at.Compare(b.at) })
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "\ufeffLog file open, 01/02/27 10:00:00")
	for i, e := range entries {
		prefix := fmt.Sprintf("[%s:%03d][%3d]", e.at.Format("2006.01.02-15.04.05"), e.at.Nanosecond()/1e6, i%1000)
		for range u.Noise {
			fmt.Fprintf(out, prefix+noise[random.IntN(len(noise))]+"\n", random.IntN(1e6), random.IntN(1e4))
		}
		fmt.Fprintln(out, prefix+e.text)
	}
	return truth, out.Flush()
}

var noise = []string{
	"LogGameMode: Display: Spawned BP_Projectile_Rocket_C_%d for BP_Character_C_%d at X=1204.500 Y=-88.250 Z=310.000",
	"LogNetPlayerMovement: Warning: CreateSavedMove: Hit limit of 96 saved moves (timing out or very bad ping?) %d %d",
	"LogAbilitySystem: Verbose: GA_Dash_C_%d committed with the prediction key %d, and its cooldown applied",
	"LogNet: Warning: UActorChannel::ProcessBunch: ReadContentBlockPayload failed for BP_Pickup_C_%d, channel %d",
	"LogStreaming: Display: Flushing async loaders for /Game/Maps/Arena/Cells/Cell_%d after %d pending packages",
	"LogTemp: Damage: BP_Character_C_%d hit for %d with the weapon Rifle, in the zone upper_body, at a range of 31 m",
}

func (u Unreal) connections(random *rand.Rand) (entries []entry, truth Truth) {
	between := func(least, most time.Duration) time.Duration {
		return (least + time.Duration(random.Int64N(int64(most-least)))).Truncate(time.Millisecond)
	}
	next, returning := Start, time.Time{}
	for n, player := 0, 0; n < u.Sessions; n++ {
		opened := returning
		if opened.IsZero() {
			next = next.Add(between(0, 3*u.Every))
			opened, player = next, player+1
		} else {
			truth.Returns++
		}
		id := fmt.Sprintf("STEAM:7656119%010d", player)
		connection := func(controller, id string) string {
			return fmt.Sprintf("[UNetConnection] RemoteAddr: 198.51.%d.%d:%d, Name: IpConnection_%d, Driver: GameNetDriver IpNetDriver_0, "+
				"IsServer: YES, PC: %s, Owner: %[5]s, UniqueId: %s", player/250%250, player%250, 50000+n%9000, n, controller, id)
		}
		own := connection(fmt.Sprint("BP_PlayerController_C_", n), id)
		login := opened.Add(between(30*time.Millisecond, 400*time.Millisecond))
		joined := login.Add(between(time.Second, 8*time.Second))
		ended := joined.Add(between(2*time.Minute, 30*time.Minute))
		ending := "LogNet: UChannel::CleanUp: ChIndex == 0. Closing connection. [UChannel] ChIndex: 0, Closing: 0 " + own
		if returning = (time.Time{}); n%5 < 2 {
			ending = "LogNet: Warning: UNetConnection::Tick: Connection TIMED OUT. Closing connection.. Elapsed: 8.02, " +
				"Real: 8.01, Good: 8.01, DriverTime: 1204.40, Threshold: 8.00, " + own
			if truth.Timeouts++; random.IntN(5) > 0 {
				returning = ended.Add(between(time.Second, 90*time.Second))
			}
		}
		entries = append(entries,
			entry{opened, "LogNet: AddClientConnection: Added client connection: " + connection("NULL", "INVALID")},
			entry{login, fmt.Sprintf("LogNet: Login request: /Game/Maps/Arena?Ticket=s3cret%016x?Name=Player%d userId: %s platform: STEAM",
				random.Uint64(), player, id)},
			entry{joined, fmt.Sprint("LogNet: Join succeeded: Player", player)},
			entry{ended, ending},
			entry{ended, "LogNet: UNetConnection::Close: " + own + ", Channels: 41, Time: " + ended.Format("2006.01.02-15.04.05")})
	}
	return entries, truth
}
