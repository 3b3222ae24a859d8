package refmap

// flights are the computations under way in one shard, at most one a key. The shard's lock guards them.
type flights[K comparable, V any] map[K]*flight[V]

type flight[V any] struct {
	done     chan struct{}
	answered bool // false after a panic or runtime.Goexit
	value    *V
	err      error
}

func (f *flight[V]) answer(v *V, err error) {
	f.answered, f.value, f.err = true, v, err
	close(f.done)
}

func (all *flights[K, V]) start(k K) *flight[V] {
	if *all == nil {
		*all = flights[K, V]{}
	}
	f := &flight[V]{done: make(chan struct{})}
	(*all)[k] = f
	return f
}

// settle gives v, which has just been stored, to everyone who waits for k.
func (all *flights[K, V]) settle(k K, v *V) {
	if *all != nil && (*all)[k] != nil {
		(*all)[k].answer(v, nil)
		all.detach(k)
	}
}

// detach lets k's computation answer those who already wait for it, but not store its result.
func (all *flights[K, V]) detach(k K) {
	if delete(*all, k); len(*all) == 0 {
		*all = nil
	}
}

// compute returns k's value, or the outcome of k's computation, which it starts with fn if none is under way.
func (c *contents[K, V]) compute(k K, hash uint64, fn func() (*V, error)) (*V, error) {
	for {
		t := c.lock(c.tableOf(hash))
		if v := c.load(k, hash); v != nil {
			t.mu.Unlock()
			return v, nil
		}
		f := t.flights[k]
		if f == nil {
			f = t.flights.start(k)
			t.mu.Unlock()
			return c.run(f, k, hash, fn)
		}
		t.mu.Unlock()
		if <-f.done; f.answered {
			return f.value, f.err
		}
	}
}

// run finishes in a deferred call and recovers nothing, so that a panic keeps its stack.
func (c *contents[K, V]) run(f *flight[V], k K, hash uint64, fn func() (*V, error)) (v *V, err error) {
	returned := false
	defer func() {
		defer c.stored()
		t := c.lock(c.tableOf(hash))
		defer t.mu.Unlock()
		if f.answered {
			if err == nil {
				v = f.value
			}
			return
		}
		if t.flights[k] == f {
			t.flights.detach(k)
			if v != nil {
				s, _ := c.find(t, k, hash)
				c.put(t, s, k, hash, c.newRef(v))
			}
		}
		if returned {
			f.answer(v, err)
		} else {
			close(f.done)
		}
	}()
	v, err = outcome(fn)
	returned = true
	return v, err
}

// outcome drops a value that comes with an error.
func outcome[V any](fn func() (*V, error)) (*V, error) {
	v, err := fn()
	if err != nil {
		return nil, err
	}
	return v, nil
}
