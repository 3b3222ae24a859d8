// Package child supervises a process, so that neither it nor anything that it starts outlives its use.
package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// ErrTimeout is what Wait returns for a process that used up its time.
var ErrTimeout = errors.New("timed out")

// AnyCPU leaves it to the system where [Swap] wakes a process.
const AnyCPU = -1

// Interruptible returns a context that a request to end this program cancels. Children are in
// process groups of their own, which Ctrl-C does not reach, so a command runs them under it.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
}

// A Cmd is an [exec.Cmd] in a process group of its own. Set its fields as usual, and use only
// Start, Wait and Run to run it: Output and CombinedOutput would go round the supervision.
type Cmd struct {
	*exec.Cmd
	alive    context.Context
	stop     context.CancelCauseFunc
	timeout  time.Duration
	deadline atomic.Int64
}

// Command prepares a process, whose whole group is killed when it exits, when ctx ends, or after
// the timeout unless that is 0. At the timeout a Go program first gets to print its stacks.
func Command(ctx context.Context, timeout time.Duration, name string, args ...string) *Cmd {
	c := &Cmd{timeout: timeout}
	c.alive, c.stop = context.WithCancelCause(ctx)
	c.Cmd = exec.CommandContext(c.alive, name, args...)
	c.SysProcAttr = ownGroup()
	c.WaitDelay = time.Second // for the stacks, and for output that a grandchild holds open
	c.Cancel = func() error {
		if ctx.Err() != nil {
			return c.Signal(syscall.SIGKILL)
		}
		return c.Signal(syscall.SIGQUIT)
	}
	return c
}

// Extend gives the process its whole timeout anew, as when it has shown progress.
func (c *Cmd) Extend() { c.deadline.Store(int64(Awake() + c.timeout)) }

// Start starts the process and its timeout.
func (c *Cmd) Start() error {
	c.Extend()
	err := c.Cmd.Start()
	if err != nil {
		c.stop(err)
	} else if c.timeout > 0 {
		go c.watch()
	}
	return err
}

func (c *Cmd) watch() {
	for left := c.timeout; left > 0; left = time.Duration(c.deadline.Load()) - Awake() {
		select {
		case <-c.alive.Done():
			return
		case <-time.After(left):
		}
	}
	c.stop(ErrTimeout)
}

// Wait returns nil, ErrTimeout, the cause for which the context ended, or an [*exec.ExitError].
func (c *Cmd) Wait() error {
	defer c.stop(nil)
	err := c.Cmd.Wait()
	_ = c.Signal(syscall.SIGKILL) // usually nothing is left to kill
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case c.alive.Err() != nil:
		return context.Cause(c.alive)
	}
	return err
}

// Run starts the process and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}
