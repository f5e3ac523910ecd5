package transport

import (
	"bytes"

	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const dataField = "data: "

// eventScanner finds the data of server-sent events.
type eventScanner struct {
	line    []byte // the start of the present line
	data    []byte // of the present event, each line with its "\n"
	hasData bool
}

func (e *eventScanner) scan(chunk []byte, peek int) (consumed int, found protocol.Message, ok bool) {
	for piece := range bytes.Lines(chunk) {
		consumed += len(piece)
		text, complete := bytes.CutSuffix(piece, []byte("\n"))
		room := max(0, len(dataField)+peek+len("\r")-len(e.line))
		if e.line = append(e.line, text[:min(len(text), room)]...); !complete {
			break
		}
		if found, ok = e.endLine(peek); ok {
			break
		}
	}
	return consumed, found, ok
}

func (e *eventScanner) endLine(peek int) (protocol.Message, bool) {
	line := bytes.TrimSuffix(e.line, []byte("\r"))
	e.line = e.line[:0]
	if value, isData := bytes.CutPrefix(line, []byte("data:")); isData && len(e.data) <= peek {
		e.data, e.hasData = append(append(e.data, bytes.TrimPrefix(value, []byte(" "))...), '\n'), true
	}
	if len(line) > 0 || !e.hasData {
		return protocol.Message{}, false
	}
	data := e.data[:min(len(e.data)-1, peek)]
	if e.data, e.hasData = e.data[:0], false; cap(data) > keptBuffer {
		e.line, e.data = nil, nil // an idle connection keeps no large buffer
	}
	return protocol.Message{Kind: protocol.Event, Data: data}, len(data) > 0
}
