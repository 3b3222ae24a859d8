//go:build !linux

package perfasm

import (
	"io"
	"time"
)

func startProfiler(io.Writer) error { return ErrUnsupported }

func cpuTime() time.Duration { return 0 }

// SampleInterval returns the time between two samples of a busy thread.
func SampleInterval() time.Duration { return 10 * time.Millisecond }
