package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows has no documented call that suspends a whole process. These two are
// what its own Resource Monitor uses.
var (
	ntdll          = windows.NewLazySystemDLL("ntdll.dll")
	suspendProcess = ntdll.NewProc("NtSuspendProcess")
	resumeProcess  = ntdll.NewProc("NtResumeProcess")
)

// group is a job object. The system kills its processes when its handle closes,
// which happens however Rejoin itself ends.
type group struct {
	job    windows.Handle
	leader uint32
}

func openOutput() (ours, theirs *os.File, err error) { return os.Pipe() }

func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot make a job for it: %w", err)
	}
	g := &group{job: job}
	// It starts suspended, so that it can start nothing before it is in the job.
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	command.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err := command.Start(); err != nil {
		g.kill()
		return nil, err
	}
	g.leader = uint32(command.Process.Pid)
	if err := g.adoptLeader(); err != nil {
		g.kill()
		_ = command.Process.Kill()
		_ = command.Wait()
		return nil, fmt.Errorf("cannot put it in a job: %w", err)
	}
	return g, nil
}

func (g *group) adoptLeader() error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	leader, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, g.leader)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(leader)
	if err := windows.AssignProcessToJobObject(g.job, leader); err != nil {
		return err
	}
	return callOn(g.leader, resumeProcess)
}

func (g *group) freeze() error { return g.callOnAll(suspendProcess) }
func (g *group) thaw() error   { return g.callOnAll(resumeProcess) }

func (g *group) callOnAll(call *windows.LazyProc) error {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		ids              [1024]uintptr
	}
	err := windows.QueryInformationJobObject(g.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	for _, id := range list.ids[:list.listed] {
		err = errors.Join(err, callOn(uint32(id), call))
	}
	return err
}

func callOn(id uint32, call *windows.LazyProc) error {
	process, err := windows.OpenProcess(windows.PROCESS_SUSPEND_RESUME, false, id)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if status, _, _ := call.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// ask reaches only console programs. The others end at kill.
func (g *group) ask() { _ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, g.leader) }

func (g *group) kill() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = windows.CloseHandle(g.job)
}
