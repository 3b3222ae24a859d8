//go:build unix

package child

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"testing"
	"time"
)

func TestNoGrandchildOutlivesItsUse(t *testing.T) {
	for name, c := range map[string]struct {
		then    string
		timeout time.Duration
		want    error
	}{
		"exit":    {"exit", 0, nil},
		"timeout": {"wait", 200 * time.Millisecond, ErrTimeout},
		"cancel":  {"wait", 0, context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			// The pipe ends only when the grandchild, which holds it too, is dead.
			r, w, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			cmd := Command(ctx, c.timeout, "sh", "-c", "ulimit -c 0; sleep 60 & echo; "+c.then)
			cmd.Stdout = w
			if err := errors.Join(cmd.Start(), w.Close(), r.SetDeadline(time.Now().Add(30*time.Second))); err != nil {
				t.Fatal(err)
			}
			if _, _ = bufio.NewReader(r).ReadByte(); errors.Is(c.want, context.Canceled) {
				cancel()
			}
			if err := cmd.Wait(); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			if _, err := io.ReadAll(r); err != nil {
				t.Error("the grandchild lives:", err)
			}
		})
	}
}

func TestExtendPutsTheTimeoutOff(t *testing.T) {
	cmd := Command(t.Context(), 500*time.Millisecond, "sleep", "60")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	time.Sleep(100 * time.Millisecond)
	extended := Awake()
	cmd.Extend()
	inTime := cmd.alive.Err() == nil // a stalled machine may have let it expire
	if err := cmd.Wait(); !errors.Is(err, ErrTimeout) || inTime && Awake()-extended < cmd.timeout {
		t.Errorf("got %v, %v after Extend", err, Awake()-extended)
	}
}
