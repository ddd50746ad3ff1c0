package worker

import (
	"errors"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processGroup is a job object that holds a worker and all that it starts. The
// system kills them when its handle closes, also if this process is killed.
type processGroup struct {
	job    windows.Handle
	worker *os.Process
}

func startInGroup(cmd *exec.Cmd, _ string) (*processGroup, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	group := &processGroup{job: job, worker: cmd.Process}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err := errors.Join(err, assignErr); err != nil {
		group.kill()
		_ = cmd.Wait()
		return nil, err
	}
	return group, nil
}

// terminate reports that Windows has no signal that asks a process to exit.
func (g *processGroup) terminate() bool { return false }

// kill ignores errors, which only say that a process has gone already.
func (g *processGroup) kill() {
	_ = windows.CloseHandle(g.job)
	_ = g.worker.Kill()
}
