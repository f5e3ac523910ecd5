package fault

// The faults that need a hand inside the server. No Link performs them; the
// simulation does.
const (
	SecondDevice Kind = "second_device"
	StaleToken   Kind = "stale_token"
	ForgedToken  Kind = "forged_token"
	ExpiredToken Kind = "expired_token"
	Kick         Kind = "kick"
	Crash        Kind = "crash"
)

var (
	secondDevice = definition{
		kind: SecondDevice, description: "Another client presents the player's current token.", reach: inServer,
	}
	staleToken   = definition{kind: StaleToken, description: "Another client presents a spent token.", reach: inServer}
	forgedToken  = definition{kind: ForgedToken, description: "Another client presents an altered token.", reach: inServer}
	expiredToken = definition{
		kind: ExpiredToken, description: "A cut, with a token that expires during the gap.", reach: inServer,
		defaults: Fault{For: DefaultFor},
	}
	kick  = definition{kind: Kick, description: "The server's logic removes the player.", reach: inServer}
	crash = definition{
		kind: Crash, description: "The server loses the match and is down for a time.", reach: inServer,
		defaults: Fault{For: DefaultFor},
	}
)
