package protocol

import "github.com/rejoin-console/rejoin/sim/fault"

const (
	// A client that has not named its player in so many messages goes by the protocol's own name.
	namedWithin = 32
	namingPeek  = 16 << 10
)

// Naming wraps a Reader so that its signs carry the name that by finds.
func (by PlayerBy) Naming(reader Reader) Reader {
	if by.place == "" {
		return reader
	}
	return &namingReader{Reader: reader, by: by, patience: namedWithin}
}

// namingReader holds a handshake back until the client has said who it is. A game
// that does so in a message of its own has a handshake of its own, whose answer is
// the server's next message.
type namingReader struct {
	Reader
	by       PlayerBy
	name     string
	patience int    // client's messages still to search
	unnamed  []byte // the start of a TCP stream, while it is searched

	hello, welcome *Sign // that are held back
	resumes        bool  // the client asked the protocol itself for its old session
}

func (n *namingReader) searching() bool { return n.patience > 0 }

func (n *namingReader) Peek(from fault.End) int {
	switch own := n.Reader.Peek(from); {
	case from == fault.Client && n.searching():
		return max(own, namingPeek)
	case from == fault.Server && (n.searching() || n.welcome != nil):
		return max(own, 1)
	default:
		return own
	}
}

func (n *namingReader) Read(m Message) []Sign {
	own := n.Reader.Read(m)
	if !n.searching() && n.welcome == nil && (len(own) == 0 || len(own) == 1 && own[0].Says == Traffic) {
		return own
	}
	return n.rewrite(m, own)
}

func (n *namingReader) rewrite(m Message, own []Sign) (signs []Sign) {
	answers := m.FromServer() && m.Kind != Close && !Say(own, Refusal) && !Say(own, Bye)
	if n.searching() && !m.FromServer() {
		signs = n.search(m)
	} else if !n.searching() && n.welcome != nil && answers {
		signs, n.welcome = []Sign{n.rename(*n.welcome)}, nil
	}
	for _, sign := range own {
		signs = n.pass(signs, sign)
	}
	return signs
}

// search looks for the name, and gives the signs that had waited for it.
func (n *namingReader) search(m Message) (signs []Sign) {
	n.name = n.by.Name(m, n.Reader)
	if n.name == "" && m.Kind == Chunk { // TCP may split a message anywhere
		n.unnamed = append(n.unnamed, m.Data[:min(len(m.Data), namingPeek-len(n.unnamed))]...)
		m.Data = n.unnamed
		n.name = n.by.Name(m, n.Reader)
	}
	if n.patience--; n.name != "" || n.by.InRequest() {
		n.patience = 0
	}
	if n.searching() {
		return nil
	}
	n.unnamed = nil
	if n.name != "" {
		signs = append(signs, Sign{Says: Identity, Player: n.name})
	}
	if n.hello != nil {
		signs, n.hello = append(signs, n.rename(*n.hello)), nil
	}
	if n.welcome != nil {
		tacit := n.rename(*n.welcome)
		tacit.Tacit = true
		signs = append(signs, tacit)
	}
	return signs
}

// pass adds a sign of the wrapped reader's to signs, or holds it back.
func (n *namingReader) pass(signs []Sign, sign Sign) []Sign {
	switch sign.Says {
	case Hello:
		n.resumes = n.resumes || sign.Resumes || sign.Token.Fingerprint != ""
		if n.searching() && sign.Token.Fingerprint == "" { // a token shows who it is by itself
			n.hello = &sign
			return signs
		}
	case Identity:
		if n.searching() && sign.Token.Fingerprint == "" {
			return signs
		}
	case Welcome:
		if n.hello != nil {
			sign.Tacit, sign.SyncedBy = false, 0 // what completes it passes meanwhile
			n.welcome = &sign
			return signs
		}
		n.welcome = nil
	}
	return append(signs, n.rename(sign))
}

func (n *namingReader) rename(sign Sign) Sign {
	if n.name == "" || sign.Says != Identity && sign.Says != Hello && sign.Says != Welcome {
		return sign
	}
	sign.Alias, sign.Player, sign.Transient = sign.Player, n.name, false
	if sign.Entry == Fresh && !n.resumes {
		sign.Entry = Unsure // a game that knows who it is may give the seat back by itself
	}
	return sign
}
