package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/logs"
)

const progressInterval = 2 * time.Second

// fileProgress says how far the reading of some files has come. It says nothing about short work.
type fileProgress struct {
	stop func()

	mu       sync.Mutex
	file     *logs.File
	finished int64 // the bytes of the files before it
}

func startProgress(out io.Writer, inputs []*logs.Input) *fileProgress {
	var total int64
	for _, input := range inputs {
		total += input.Size
	}
	p := &fileProgress{}
	p.stop = repeat(func(time.Duration) { p.print(out, total) })
	return p
}

// sayWhile names some work from time to time, until it is told that the work is done.
func sayWhile(out io.Writer, work string) (done func()) {
	return repeat(func(taken time.Duration) { fmt.Fprintf(out, "%s: %s so far\n", work, taken.Round(time.Second)) })
}

func repeat(say func(taken time.Duration)) (stop func()) {
	start, stopped := time.Now(), make(chan struct{})
	go func() {
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-ticks:
				say(time.Since(start))
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

// follow moves on to the next file, or to none.
func (p *fileProgress) follow(file *logs.File) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file != nil {
		p.finished += p.file.BytesRead()
	}
	p.file = file
}

func (p *fileProgress) print(out io.Writer, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file == nil {
		return
	}
	read, share := p.finished+p.file.BytesRead(), ""
	if read <= total { // a pipe has no size
		share = fmt.Sprintf(", %d%%", 100*read/max(total, 1))
	}
	fmt.Fprintf(out, "%s: %s read%s\n", terminal.Text(p.file.Name), humanize.Bytes(uint64(read)), share)
}
