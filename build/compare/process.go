package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// process is a fresh server. It is measured from outside, as the kernel sees it.
type process struct {
	address string
	profile string // a file for the CPU profile of what is measured; empty for none

	command *exec.Cmd
	input   io.Closer
	lines   *bufio.ReadWriter
	proc    procfs.Proc
}

// start runs a server until stop, or until ctx ends.
func start(ctx context.Context, scratch string, arguments ...string) (*process, error) {
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	command.Env = append(os.Environ(), "NODE_ENV=production", "REJOIN_DATA="+scratch)
	command.Stderr = os.Stderr
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, command.Start()); err != nil {
		return nil, err
	}
	p := &process{command: command, input: input, lines: bufio.NewReadWriter(bufio.NewReader(output), bufio.NewWriter(input))}
	_, err := fmt.Fscanln(p.lines, &p.address)
	if err == nil {
		p.proc, err = procfs.NewProc(command.Process.Pid)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the server gave no address: %w", err), p.stop())
	}
	return p, nil
}

func (p *process) stop() error {
	p.input.Close()
	return p.command.Wait()
}

// ask sends one of the commands that server/main.go lists.
func (p *process) ask(command ...any) (answer int, err error) {
	fmt.Fprintln(p.lines, command...)
	if err = p.lines.Flush(); err == nil {
		_, err = fmt.Fscanln(p.lines, &answer)
	}
	return answer, err
}

// cpu is the user and system time that all the server's threads spend during work.
func (p *process) cpu(work func() error) (time.Duration, error) {
	if p.profile != "" {
		if _, err := p.ask("profile", p.profile); err != nil {
			return 0, err
		}
		p.profile = "" // it runs until the server stops
	}
	clock := int32(^p.proc.PID<<3 | 2) // as clock_getcpuclockid(3) makes it
	var before, after unix.Timespec
	err := errors.Join(unix.ClockGettime(clock, &before), work(), unix.ClockGettime(clock, &after))
	return time.Duration(after.Nano() - before.Nano()), err
}

// growth is how many KiB the server's resident set gains during work. No garbage
// collection is forced, since none is on a real server.
func (p *process) growth(work func() error) (float64, error) {
	before, beforeErr := p.proc.NewStatus()
	err := work()
	after, afterErr := p.proc.NewStatus()
	return (float64(after.VmRSS) - float64(before.VmRSS)) / 1024, errors.Join(beforeErr, err, afterErr)
}

// sockets counts the open ones. Other files come and go, such as a database's.
func (p *process) sockets() (int, error) {
	targets, err := p.proc.FileDescriptorTargets()
	return len(slices.DeleteFunc(targets, func(target string) bool { return !strings.HasPrefix(target, "socket:") })), err
}

// until polls a condition.
func until(ctx context.Context, what string, holds func() (bool, error)) error {
	for {
		if done, err := holds(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting until %s", what)
		case <-time.After(5 * time.Millisecond):
		}
	}
}
