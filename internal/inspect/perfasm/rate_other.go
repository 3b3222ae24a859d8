//go:build !linux

package perfasm

import "io"

func startProfiler(io.Writer) error { return ErrUnsupported }
