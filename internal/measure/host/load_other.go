//go:build !linux

package host

import "time"

// Waited is zero, because this system does not tell how long threads wait for a CPU.
func Waited() time.Duration { return 0 }

// Idle is not known on this system.
func Idle() (total time.Duration, known bool) { return 0, false }
