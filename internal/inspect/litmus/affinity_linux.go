package litmus

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// keepApart confines the calling thread to CPUs that none of the other threads gets. On a busy
// machine the kernel would put two threads that wait for each other on one CPU, and keep them
// there. If it refuses, the count of overlapping trials shows whether that mattered.
func keepApart(me, threads int) (restore func()) {
	var allowed, mine unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return func() {}
	}
	nth := 0
	for cpu := range int(unsafe.Sizeof(allowed)) * 8 {
		if allowed.IsSet(cpu) {
			if nth%threads == me {
				mine.Set(cpu)
			}
			nth++
		}
	}
	_ = unix.SchedSetaffinity(0, &mine)
	return func() { _ = unix.SchedSetaffinity(0, &allowed) }
}
