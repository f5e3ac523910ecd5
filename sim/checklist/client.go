package checklist

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	timeToLeave = 2 * time.Second // between asking a client to stop and killing it
	keptOutput  = 600             // bytes
)

// client is a launched program and everything that it starts.
type client struct {
	command *exec.Cmd
	exited  chan struct{}
	output  tail
}

func launch(command []string, url string, output io.Writer) (*client, error) {
	c := &client{command: exec.Command(command[0], command[1:]...), exited: make(chan struct{})}
	c.command.Env = append(os.Environ(), "REJOIN_URL="+url)
	c.command.Stdout = &c.output
	if output != nil {
		c.command.Stdout = io.MultiWriter(&c.output, output)
	}
	c.command.Stderr = c.command.Stdout
	ownGroup(c.command)
	if err := c.command.Start(); err != nil {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "cannot launch the client: %w", err)
	}
	go func() {
		// This outlasts a launcher script, for as long as the game has its output open.
		_ = c.command.Wait() // account tells how it ended
		close(c.exited)
	}()
	return c, nil
}

func (c *client) stop() {
	for _, force := range []bool{false, true} {
		stopGroup(c.command.Process, force)
		select {
		case <-c.exited:
		case <-time.After(timeToLeave):
		}
	}
}

// account says what became of a client that never connected. Only such a
// client's output is quoted, as it has no resume token to give away.
func (c *client) account(patience time.Duration) string {
	text := fmt.Sprintf("it was still running after %s.", reconnect.MillisOf(patience))
	if isClosed(c.exited) {
		text = fmt.Sprintf("it ended with %s.", c.command.ProcessState)
	}
	if printed := c.output.String(); printed != "" {
		text += " It last printed: " + printed
	}
	return text
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-keptOutput):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(t.text), "")), " ")
}
