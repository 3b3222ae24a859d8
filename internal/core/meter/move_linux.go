package meter

import (
	"math/rand/v2"
	"unsafe"

	"golang.org/x/sys/unix"
)

// moveThread moves the calling thread to another of its CPUs, and leaves it free to run on all of them.
// If the system refuses, the thread stays where it is.
func moveThread() {
	var allowed, target unix.CPUSet
	var current uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0)
	if errno != 0 || unix.SchedGetaffinity(0, &allowed) != nil || allowed.Count() < 2 {
		return
	}
	others := allowed
	others.Clear(int(current))
	for cpu, skip := 0, rand.IntN(others.Count()); skip >= 0; cpu++ {
		if others.IsSet(cpu) {
			if skip--; skip < 0 {
				target.Set(cpu)
			}
		}
	}
	if unix.SchedSetaffinity(0, &target) == nil {
		_ = unix.SchedSetaffinity(0, &allowed) // it held a moment ago
	}
}
