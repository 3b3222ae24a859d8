//go:build !linux

package affinity

// Allowed is empty, because this system does not tell.
func Allowed() []int { return nil }

// Set leaves the placing of threads to the operating system.
func Set(...int) {}

// Current is 0, because this system does not tell.
func Current() int { return 0 }
