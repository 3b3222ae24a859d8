package refcore

import "sync"

// Flights are the computations under way in one map, at most one a key. The zero value
// has none. The lock that guards the map's writes guards them too.
type Flights[K comparable, V any] struct {
	byKey map[K]*flight[V]
}

type flight[V any] struct {
	done     chan struct{}
	answered bool // false after a panic or runtime.Goexit
	value    *V
	err      error
}

func (c *flight[V]) answer(v *V, err error) {
	c.answered, c.value, c.err = true, v, err
	close(c.done)
}

// A Slot is one key's place in a map. Load and Store are called with Lock held.
type Slot[K comparable, V any] struct {
	Key   K
	Lock  *sync.Mutex
	Load  func() *V
	Store func(*V)
}

// Do returns the slot's value, or the outcome of the key's computation, which it starts with
// compute if none is under way. The caller must not hold the lock.
func (g *Flights[K, V]) Do(slot Slot[K, V], compute func() (*V, error)) (*V, error) {
	if Unequal(slot.Key) {
		return outcome(compute)
	}
	for {
		slot.Lock.Lock()
		if v := slot.Load(); v != nil {
			slot.Lock.Unlock()
			return v, nil
		}
		c := g.byKey[slot.Key]
		if c == nil {
			c = g.start(slot.Key)
			slot.Lock.Unlock()
			return g.run(c, slot, compute)
		}
		slot.Lock.Unlock()
		if <-c.done; c.answered {
			return c.value, c.err
		}
	}
}

func (g *Flights[K, V]) start(k K) *flight[V] {
	if g.byKey == nil {
		g.byKey = make(map[K]*flight[V])
	}
	c := &flight[V]{done: make(chan struct{})}
	g.byKey[k] = c
	return c
}

// run finishes in a deferred call and recovers nothing, so that a panic keeps its stack.
func (g *Flights[K, V]) run(c *flight[V], slot Slot[K, V], compute func() (*V, error)) (v *V, err error) {
	returned := false
	defer func() {
		slot.Lock.Lock()
		defer slot.Lock.Unlock()
		if c.answered {
			if err == nil {
				v = c.value
			}
			return
		}
		if g.byKey[slot.Key] == c {
			g.Detach(slot.Key)
			if v != nil {
				slot.Store(v)
			}
		}
		if returned {
			c.answer(v, err)
		} else {
			close(c.done)
		}
	}()
	v, err = outcome(compute)
	returned = true
	return v, err
}

// outcome drops a value that comes with an error.
func outcome[V any](compute func() (*V, error)) (*V, error) {
	v, err := compute()
	if err != nil {
		return nil, err
	}
	return v, nil
}

// Settle gives v, which has just been stored, to everyone who waits for k.
func (g *Flights[K, V]) Settle(k K, v *V) {
	if c := g.byKey[k]; c != nil {
		g.Detach(k)
		c.answer(v, nil)
	}
}

// Detach lets k's computation answer those who already wait for it, but not store its result.
func (g *Flights[K, V]) Detach(k K) {
	delete(g.byKey, k)
	if len(g.byKey) == 0 {
		g.DetachAll()
	}
}

// DetachAll detaches every key.
func (g *Flights[K, V]) DetachAll() { g.byKey = nil }

// Unequal reports whether k differs from itself, as NaN does, so that no look-up could find it.
func Unequal[K comparable](k K) bool {
	return k != k //nolint:gocritic // the comparison is the test
}
