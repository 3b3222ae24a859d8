//go:build !linux

package child

import "time"

// CanPause is whether [Swap] does anything.
const CanPause = false

// Swap does nothing here.
func Swap(_, _ *Cmd, _ int) time.Time { return time.Now() }
