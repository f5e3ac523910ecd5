package wire

// A frame takes an eighth of encoding/json's time to read with this, and every bot reads ten a second.
import "github.com/goccy/go-json"

// Encode gives the text of a message's WebSocket frame.
func (m *Message) Encode() []byte {
	text, _ := json.Marshal(m) // a Message always has a JSON form
	return text
}

// Decode reads the text of a WebSocket frame, and keeps no part of it.
func Decode(text []byte) (*Message, error) {
	m := new(Message)
	return m, json.Unmarshal(text, m)
}
