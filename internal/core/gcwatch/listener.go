// Package gcwatch tells when the garbage collector has run, and which weak pointers it has cleared.
package gcwatch

import (
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"weak"
)

// A Listener is a field by which its owner hears of collections, without being kept alive for it.
type Listener struct{ collected func() }

// listeners share one finalizer, on an object that nothing holds. A cleanup would not do: the
// runtime queues those on a processor, and loses them if GOMAXPROCS falls and that processor goes.
var listeners struct {
	sync.Mutex
	all     []weak.Pointer[Listener]
	waiting bool
}

// Listen has the runtime's finalizer goroutine call collected after each collection, until l itself is
// collected. A collection that begins before the calls for the last one have ended passes unheard.
func (l *Listener) Listen(collected func()) {
	l.collected = collected
	p := weak.Make(l)
	listeners.Lock()
	defer listeners.Unlock()
	listeners.all = append(listeners.all, p)
	if !listeners.waiting {
		awaitCollection()
	}
}

// awaitCollection needs the listeners' lock. The pointer keeps its object out of the tiny allocator.
func awaitCollection() {
	if listeners.waiting = len(listeners.all) > 0; listeners.waiting {
		runtime.SetFinalizer(new(*byte), afterCollection)
	}
}

// afterCollection waits again only when it has finished. A collection that it overlaps keeps
// every listener alive, but spares the new object too, so the next one is free to take a dropped map.
func afterCollection(**byte) {
	Notify()
	listeners.Lock()
	defer listeners.Unlock()
	if listeners.all = slices.DeleteFunc(listeners.all, Cleared); len(listeners.all) < cap(listeners.all)/4 {
		listeners.all = append([]weak.Pointer[Listener](nil), listeners.all...)
	}
	awaitCollection()
}

// Notify calls every listener now, for a caller that has forced a collection and cannot wait for the finalizer.
func Notify() {
	listeners.Lock()
	all := slices.Clone(listeners.all)
	listeners.Unlock()
	for _, p := range all {
		if l := p.Value(); l != nil {
			l.collected()
		}
	}
}

// Collections returns the number that have ended.
func Collections() uint64 {
	sample := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
