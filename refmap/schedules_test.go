package refmap

import (
	"sync"
	"testing"
)

// These tests are small enough for fencebench check to try every schedule, which CI has it do.

// The map takes another path for the first value in each arena of the heap, so every run must have the same addresses.
var fixedValues = []*string{new("old"), new("one"), new("other")}

func TestSchedulesOfTwoSwaps(t *testing.T) {
	var m Map[int, string]
	m.Store(1, fixedValues[0])
	var other sync.WaitGroup
	var won bool
	other.Go(func() { won = m.CompareAndSwap(1, fixedValues[0], fixedValues[2]) })
	mine := m.CompareAndSwap(1, fixedValues[0], fixedValues[1])
	other.Wait()
	if got, _ := m.Load(1); mine == won || (got == fixedValues[1]) != mine {
		t.Errorf("the swaps gave %t and %t, and left %q", mine, won, *got)
	}
}

func TestSchedulesOfTwoFirstStores(t *testing.T) {
	var m Map[string, string]
	var other sync.WaitGroup
	var theirs *string
	other.Go(func() { theirs, _ = m.LoadOrStore("key", fixedValues[2]) })
	mine, _ := m.LoadOrStore("key", fixedValues[1])
	if other.Wait(); mine != theirs {
		t.Errorf("one key has both %q and %q", *mine, *theirs)
	}
}

func TestSchedulesOfALoadWhileTablesAreSwapped(t *testing.T) {
	var m Map[int, string]
	kept := fixedValues[0]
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
	first, second := fixedValues[0], fixedValues[1]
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
}
