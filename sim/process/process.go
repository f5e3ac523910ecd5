// Package process runs a studio's own programs. A Process is a program together
// with all that it starts: they are frozen as one, and none outlives Rejoin.
package process

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	timeToLeave = 2 * time.Second // between asking a program to stop and killing it
	longestLine = 1 << 20         // bytes; the rest of a longer one is dropped
)

// Command says how to start a program. It has a Line or Args.
type Command struct {
	Line string   // for the system's shell
	Args []string // a program and its arguments, with no shell
	Dir  string   // empty for the current folder
}

// IsZero reports whether there is nothing to start.
func (c Command) IsZero() bool { return c.Line == "" && len(c.Args) == 0 }

func (c Command) String() string { return c.Line + strings.Join(c.Args, " ") }

// Expand replaces each ${NAME} that variables has. A shell would do so too, but
// not in a list of arguments, and not on Windows.
func Expand(text string, variables map[string]string) string {
	for name, value := range variables {
		text = strings.ReplaceAll(text, "${"+name+"}", value)
	}
	return text
}

// Process is a running Command.
type Process struct {
	command *exec.Cmd
	group   *group
	output  *os.File
	exited  chan struct{}
	stop    sync.Once
}

// Start adds variables to the program's environment, and hands each line that it
// prints, on either stream, to onLine.
func Start(c Command, variables map[string]string, onLine func(string)) (*Process, error) {
	command := shell(Expand(c.Line, variables))
	if len(c.Args) > 0 {
		args := make([]string, len(c.Args))
		for i, arg := range c.Args {
			args[i] = Expand(arg, variables)
		}
		command = exec.Command(findProgram(args[0], c.Dir), args[1:]...)
	}
	command.Dir = c.Dir
	command.Env = append(command.Environ(), "TERM=dumb", "NO_COLOR=1", "PYTHONUNBUFFERED=1")
	for name, value := range variables {
		command.Env = append(command.Env, name+"="+value)
	}
	output, programsEnd, err := openOutput()
	if err != nil {
		return nil, fmt.Errorf("cannot open a channel for its output: %w", err)
	}
	defer programsEnd.Close()
	command.Stdout, command.Stderr = programsEnd, programsEnd

	p := &Process{command: command, output: output, exited: make(chan struct{})}
	if p.group, err = startGroup(command); err != nil {
		output.Close()
		return nil, err
	}
	go func() {
		// The output outlasts a launcher, for as long as the game that it started runs.
		readLines(output, onLine)
		_ = command.Wait() // Ending tells how it went
		close(p.exited)
	}()
	return p, nil
}

func readLines(output io.Reader, onLine func(string)) {
	reader := bufio.NewReader(output)
	for line := []byte{}; ; {
		part, more, err := reader.ReadLine()
		if err != nil {
			return
		}
		line = append(line, part[:min(len(part), longestLine-len(line))]...)
		if !more {
			onLine(strings.TrimRight(string(line), "\r"))
			line = line[:0]
		}
	}
}

// Exited is closed once the program has ended and its last line was handed on.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Ending is how the program ended, or nil while it runs.
func (p *Process) Ending() *os.ProcessState {
	select {
	case <-p.exited:
		return p.command.ProcessState
	default:
		return nil
	}
}

// Freeze stops every thread, timers too, as a phone does to an app in the background.
func (p *Process) Freeze() error { return p.group.freeze() }

// Thaw undoes Freeze.
func (p *Process) Thaw() error { return p.group.thaw() }

// Stop asks the programs to end, and kills those that do not.
func (p *Process) Stop() {
	p.stop.Do(func() {
		for _, end := range []func(){p.group.ask, p.group.kill} {
			end()
			select {
			case <-p.exited:
			case <-time.After(timeToLeave):
			}
		}
		p.output.Close()
	})
}
