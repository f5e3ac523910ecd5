//go:build unix

package checklist

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup lets stopGroup reach the processes that a command starts.
func ownGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func stopGroup(leader *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader.Pid, signal) // fails only if they are all gone
}
