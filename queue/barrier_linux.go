package queue

import (
	"sync"

	"golang.org/x/sys/unix"
)

// The commands of membarrier(2), which Linux has had since 4.14.
const (
	privateExpedited         = 1 << 3
	registerPrivateExpedited = 1 << 4
)

var registration sync.Once

// systemBarrier has the kernel interrupt the process's running threads, and reports whether it did.
func systemBarrier() bool {
	if membarrier(privateExpedited) {
		return true
	}
	// A process must register first. That takes tens of milliseconds, so no caller waits for it.
	registration.Do(func() { go membarrier(registerPrivateExpedited) })
	return false
}

func membarrier(command uintptr) bool {
	_, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0)
	return errno == 0
}
