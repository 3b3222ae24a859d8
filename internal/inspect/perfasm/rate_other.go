//go:build !linux

package perfasm

import (
	"io"
	"time"
)

func startProfiler(io.Writer) error { return ErrUnsupported }

func cpuTime() time.Duration { return 0 }
