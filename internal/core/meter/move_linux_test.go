package meter

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMovingLeavesTheThreadItsCPUs(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.CPUSet
	errBefore := unix.SchedGetaffinity(0, &before)
	moveThread()
	if errAfter := unix.SchedGetaffinity(0, &after); errBefore != nil || errAfter != nil || before != after {
		t.Errorf("%d CPUs before (%v), and %d after (%v)", before.Count(), errBefore, after.Count(), errAfter)
	}
}
