package refmap

import (
	"runtime"
	"sync"
	"testing"
)

// These tests are small enough for fencebench check to try every schedule, which CI has it do.

func TestSchedulesOfTwoSwaps(t *testing.T) {
	var m Map[int, string]
	values := []*string{new("old"), new("one"), new("other")}
	m.Store(1, values[0])
	var other sync.WaitGroup
	var won bool
	other.Go(func() { won = m.CompareAndSwap(1, values[0], values[2]) })
	mine := m.CompareAndSwap(1, values[0], values[1])
	other.Wait()
	if got, _ := m.Load(1); mine == won || (got == values[1]) != mine {
		t.Errorf("the swaps gave %t and %t, and left %q", mine, won, *got)
	}
	runtime.KeepAlive(values)
}

func TestSchedulesOfTwoFirstStores(t *testing.T) {
	var m Map[string, string]
	var other sync.WaitGroup
	var theirs *string
	other.Go(func() { theirs, _ = m.LoadOrStore("key", new("other")) })
	mine, _ := m.LoadOrStore("key", new("one"))
	if other.Wait(); mine != theirs {
		t.Errorf("one key has both %q and %q", *mine, *theirs)
	}
}

func TestSchedulesOfALoadWhileTablesAreSwapped(t *testing.T) {
	var m Map[int, string]
	kept := new("kept")
	m.Store(0, kept)
	c := m.contents.Load()
	var writer sync.WaitGroup
	writer.Go(func() {
		cell := c.tableOf(c.hash(0))
		locked := c.lock(cell)
		cell.Store(c.rehash(locked))
		locked.mu.Unlock()
		m.Store(0, kept)
	})
	if got, _ := m.Load(0); got != kept {
		t.Error("a load missed a key that was always there")
	}
	writer.Wait()
}

func TestSchedulesOfALoadWhileItsSlotIsReused(t *testing.T) {
	var m Map[string, string]
	first, second := new("first"), new("second")
	m.Store("key", first)
	var writer sync.WaitGroup
	writer.Go(func() {
		m.Delete("key")
		m.Store("key", second)
	})
	if got, ok := m.Load("key"); ok != (got == first || got == second) {
		t.Errorf("Load gave %v and %t", got, ok)
	}
	writer.Wait()
	runtime.KeepAlive([]*string{first, second})
}
