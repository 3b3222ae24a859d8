package casetest

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// Most virtual machines have no counter of instructions. So a forked copy of this process runs the
// step, and is taken through it one instruction at a time, as by a debugger. The copy has no other
// thread, so neither the scheduler nor the collector adds to the count.

var (
	errRefused   = errors.New("counting instructions needs ptrace, which this system refuses")
	errPreempted = errors.New("the step called the scheduler or grew its stack")
)

// countInstructions returns the instructions of step(n), plus a constant few for starting and ending.
func countInstructions(t *testing.T, step func(int), n int) int {
	runtime.LockOSThread() // only the thread that forked may trace
	defer runtime.UnlockOSThread()
	count, err := 0, errPreempted
	for tries := 0; tries < 100 && errors.Is(err, errPreempted); tries++ {
		runtime.Gosched() // answers any request to yield, which the copy would inherit
		child, errno := forkAndStep(step, n)
		if errno != 0 {
			t.Fatal("fork:", errno)
		}
		count, err = follow(child)
	}
	if errors.Is(err, errRefused) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return count
}

const (
	start   = syscall.SIGUSR2 // the copy raises it to stop before the step
	refused = 1               // its exit status if it cannot be traced
)

func forkAndStep(step func(int), n int) (child int, err syscall.Errno) {
	if pid, _, err := syscall.RawSyscall(syscall.SYS_FORK, 0, 0, 0); pid != 0 {
		return int(pid), err
	}
	if _, _, err := syscall.RawSyscall(syscall.SYS_PTRACE, syscall.PTRACE_TRACEME, 0, 0); err != 0 {
		_, _, _ = syscall.RawSyscall(syscall.SYS_EXIT, refused, 0, 0)
	}
	self, _, _ := syscall.RawSyscall(syscall.SYS_GETPID, 0, 0, 0)
	_, _, _ = syscall.RawSyscall(syscall.SYS_KILL, self, uintptr(start), 0)
	step(n)
	_, _, _ = syscall.RawSyscall(syscall.SYS_EXIT, 0, 0, 0)
	panic("unreachable")
}

// follow single-steps the child until it ends. After a failure it kills the child, and waits for that.
func follow(child int) (count int, failure error) {
	for {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(child, &status, 0, nil); err != nil {
			return 0, err
		}
		switch {
		case status.ExitStatus() == refused:
			return 0, errRefused
		case status.Exited(), status.Signaled() && failure != nil:
			return count, failure
		case status.Signaled():
			return 0, fmt.Errorf("the step ended with %v", status.Signal())
		case status.StopSignal() == start:
			count = 0
		case status.StopSignal() == syscall.SIGTRAP:
			count++
		}
		if failure = stepOnce(child); failure != nil {
			_ = syscall.Kill(child, syscall.SIGKILL)
		}
	}
}

func stepOnce(child int) error {
	var registers syscall.PtraceRegs
	if err := syscall.PtraceGetRegs(child, &registers); err != nil {
		return err
	}
	// With no other thread to hand over to, the copy would wait in either for ever.
	if name := runtime.FuncForPC(uintptr(registers.PC())).Name(); strings.HasPrefix(name, "runtime.morestack") || name == "runtime.mcall" {
		return errPreempted
	}
	return syscall.PtraceSingleStep(child)
}
