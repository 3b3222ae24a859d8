package affinity

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Allowed returns the CPUs that the calling thread may run on.
func Allowed() (cpus []int) {
	var set unix.CPUSet
	_ = unix.SchedGetaffinity(0, &set) // a failure leaves the set empty
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// Set confines the calling thread to the CPUs. If the system refuses, nothing changes.
func Set(cpus ...int) {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	_ = unix.SchedSetaffinity(0, &set)
}

// Current returns the CPU that the calling thread is on.
func Current() int {
	var cpu uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0) // fails only for a bad address
	return int(cpu)
}
