package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/rejoin-console/rejoin/app/terminal"
)

// statusLine shows on standard error what a long run is waiting for. On a terminal
// that is one line, rewritten each second. In a CI log it is a few lines now and then.
type statusLine struct {
	out   io.Writer
	width int // of the terminal; zero if it is none
	done  chan struct{}

	mu sync.Mutex
}

// showStatus runs until stop. status gives a heading, and a line for each thing that is under way.
func (f *gameFlags) showStatus(env environment, status func() (heading string, doing []string)) *statusLine {
	p, every := &statusLine{out: env.Stderr, done: make(chan struct{})}, 15*time.Second
	if file, ok := p.out.(*os.File); ok && !f.ShowClient && !f.ShowServer {
		if p.width, _, _ = term.GetSize(int(file.Fd())); p.width > 0 {
			every = time.Second
		}
	}
	go func() {
		for began, ticks := time.Now(), time.Tick(every); ; {
			select {
			case <-p.done:
				return
			case <-ticks:
				heading, doing := status()
				p.show(fmt.Sprintf("[%s] %s", time.Since(began).Round(time.Second), heading), doing)
			}
		}
	}()
	return p
}

func (p *statusLine) show(heading string, doing []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	parts := append([]string{heading}, doing...)
	if p.width == 0 {
		fmt.Fprintln(p.out, terminal.Lines(strings.Join(parts, "\n")))
		return
	}
	fmt.Fprintf(p.out, "\r%-*.*s\r", p.width-1, p.width-1, terminal.Text(strings.Join(parts, "; ")))
}

// aside takes the line off the terminal while something else is printed.
func (p *statusLine) aside(printing func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width-1, "")
	}
	printing()
}

func (p *statusLine) stop() {
	p.done <- struct{}{}
	p.aside(func() {})
}
