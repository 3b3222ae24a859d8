//go:build !linux

package meter

// threadUsage knows nothing here, so every delay counts as the step's own work.
func threadUsage() (nanos, waits int64) { return 0, 0 }

func othersUsage() int64 { return 0 }
