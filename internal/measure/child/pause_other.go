//go:build !linux

package child

import "time"

// CanPause is whether Pause and Resume do anything.
const CanPause = false

// Pause does nothing here.
func (c *Cmd) Pause() {}

// Resume does nothing here.
func (c *Cmd) Resume(int) time.Time { return time.Now() }
