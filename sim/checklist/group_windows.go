package checklist

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// ownGroup keeps the terminal's Ctrl+C from the client, which is stopped in order.
func ownGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func stopGroup(leader *os.Process, force bool) {
	// Once the leader has been waited for, its ID may be another program's.
	if leader.WithHandle(func(uintptr) {}) != nil {
		return
	}
	arguments := []string{"/T", "/PID", strconv.Itoa(leader.Pid)}
	if force {
		arguments = append(arguments, "/F")
	}
	_ = exec.Command("taskkill", arguments...).Run() // fails only if they are all gone
}
