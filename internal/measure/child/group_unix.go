//go:build unix

package child

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Signal signals the started process's whole group.
func (c *Cmd) Signal(s syscall.Signal) error { return syscall.Kill(-c.Process.Pid, s) }
