package meter

import "golang.org/x/sys/unix"

// threadUsage returns the CPU time of the calling thread, and how often it has chosen to wait.
func threadUsage() (nanos, waits int64) {
	var usage unix.Rusage
	var clock unix.Timespec
	// Both fail only for a bad argument. The times in usage move only with the kernel's tick.
	_ = unix.Getrusage(unix.RUSAGE_THREAD, &usage)
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &clock)
	return clock.Nano(), int64(usage.Nvcsw) //nolint:unconvert // it has 32 bits on some systems
}

// othersUsage returns the CPU time of the process's other threads.
func othersUsage() int64 {
	var clock unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &clock) // fails only for a bad argument
	own, _ := threadUsage()
	return clock.Nano() - own
}
