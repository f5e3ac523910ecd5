//go:build unix

package process

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/creack/pty"
)

// guardScript kills a group once its input ends, which happens however Rejoin
// itself ends. Where there is a /proc, it also finds by their environment the
// processes that left the group, as daemons do.
const guardScript = `read -r _
kill -s KILL -- "-$1"
for file in $(grep -ls "$2" /proc/[0-9]*/environ); do
  file=${file%/environ}
  kill -s KILL "${file#/proc/}"
done`

// group is a process group, and the shell that guards it.
type group struct {
	id       int
	guard    *exec.Cmd
	lifeline io.Closer
}

func shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

func findProgram(name, _ string) string { return name }

// openOutput gives a terminal, since most runtimes hold back what they print to
// a pipe, and a line's arrival is evidence.
func openOutput() (ours, theirs *os.File, err error) { return pty.Open() }

func startGroup(command *exec.Cmd) (*group, error) {
	mark := "REJOIN_GROUP=" + rand.Text()
	command.Env = append(command.Env, mark)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	g := &group{id: command.Process.Pid}
	g.guard = exec.Command("/bin/sh", "-c", guardScript, "rejoin-guard", strconv.Itoa(g.id), mark)
	g.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's Ctrl-C
	var err error
	if g.lifeline, err = g.guard.StdinPipe(); err == nil {
		err = g.guard.Start()
	}
	if err != nil {
		_ = g.signal(syscall.SIGKILL)
		_ = command.Wait()
		return nil, fmt.Errorf("cannot start the shell that cleans up after it: %w", err)
	}
	return g, nil
}

func (g *group) signal(signal syscall.Signal) error { return syscall.Kill(-g.id, signal) }

func (g *group) freeze() error { return g.signal(syscall.SIGSTOP) }
func (g *group) thaw() error   { return g.signal(syscall.SIGCONT) }

// ask has no error to give: a signal fails only if they are all gone.
func (g *group) ask() {
	_ = g.signal(syscall.SIGTERM)
	_ = g.thaw()
}

func (g *group) kill() {
	g.lifeline.Close()
	_ = g.guard.Wait()
}
