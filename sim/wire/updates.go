package wire

import "github.com/rejoin-console/rejoin/sim/arena"

// Encoder writes a server's messages, and a frame as an update where it can. It
// remembers its last work, so that a broadcast is encoded once. The zero value is ready to use.
type Encoder struct {
	message       *Message
	whole, update []byte
	base          *arena.View // that the update builds on
}

// Encode gives a message's text for a client whose last frame had a view, or nil if it has had none.
func (e *Encoder) Encode(message *Message, shown *arena.View) []byte {
	if message != e.message {
		*e = Encoder{message: message}
	}
	if message.Type == Frame && shown != nil {
		if shown != e.base {
			e.base, e.update = shown, nil
			if update := message.View.Since(shown); update != nil {
				e.update = (&Message{Type: Update, View: update}).Encode()
			}
		}
		if e.update != nil {
			return e.update
		}
	}
	if e.whole == nil {
		e.whole = message.Encode()
	}
	return e.whole
}

// Decoder reads the messages of one socket from a server, and gives each update
// as a frame, whose view is good until the next. The zero value is ready to use.
type Decoder struct{ view arena.View }

// Decode reads the text of a WebSocket frame.
func (d *Decoder) Decode(text []byte) (*Message, error) {
	message, err := Decode(text)
	switch {
	case err != nil || message.View == nil:
	case message.Type == Frame:
		d.view = *message.View
	case message.Type == Update:
		d.view.Update(message.View)
		message.Type, message.View = Frame, &d.view
	}
	return message, err
}
