//go:build !unix

package child

import "syscall"

func ownGroup() *syscall.SysProcAttr { return nil }

// Signal kills the started process, as this system has neither groups nor other signals.
func (c *Cmd) Signal(syscall.Signal) error { return c.Process.Kill() }
