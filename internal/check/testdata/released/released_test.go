// Package released has a short, ordinary test for each of four bugs in public packages.
package released

import (
	"sync"
	"testing"

	"github.com/bytedance/gopkg/collection/skipmap"
	"github.com/puzpuzpuz/xsync/v2"
	"github.com/rs/zerolog/diode"
)

type lines chan string

func (l lines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

// The writer broadcasts without the lock, so the reader can miss it and sleep on a message.
func TestDiodeDeliversDeadlock(t *testing.T) {
	out := make(lines, 1)
	w := diode.NewWriter(out, 2, 0, nil)
	w.Write([]byte("hello"))
	<-out
}

// Store can write to a node that LoadAndDelete has removed.
func TestSkipmapKeepsAStoreAssertion(t *testing.T) {
	m := skipmap.NewInt()
	m.Store(1, "old")
	var wg sync.WaitGroup
	wg.Go(func() { m.Store(1, "new") })
	deleted, _ := m.LoadAndDelete(1)
	wg.Wait()
	if left, _ := m.Load(1); deleted != "new" && left != "new" {
		t.Error("the new value is lost")
	}
}

// LoadOrStore can return a node that Load does not see yet.
func TestSkipmapLoadsWhatItGaveAssertion(t *testing.T) {
	m := skipmap.NewInt()
	var wg sync.WaitGroup
	wg.Go(func() { m.LoadOrStore(1, "one") })
	m.LoadOrStore(1, "other")
	if _, ok := m.Load(1); !ok {
		t.Error("the key is missing")
	}
	wg.Wait()
}

// A writer can write to a table that a resize has replaced.
func TestXsyncKeepsAStoreAssertion(t *testing.T) {
	m := xsync.NewIntegerMapOf[int, int]()
	for key := 1; key <= fullTable; key++ {
		m.Store(key, key)
	}
	var wg sync.WaitGroup
	wg.Go(func() { m.Store(0, 0) })
	for key := -1; key >= -growth; key-- {
		m.Store(key, key)
	}
	wg.Wait()
	if _, ok := m.Load(0); !ok {
		t.Error("the key is lost")
	}
}

// The map grows when a bucket is full and it holds more than fullTable keys.
const fullTable, growth = 72, 8
