package mapconformance

import (
	"flag"
	"iter"
	"os"
	"testing"
	"weak"

	"github.com/fencebench/fencebench/bench/refmap/internal/segmap"
	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type referenceMap[K comparable, V any] interface {
	Load(K) (*V, bool)
	Store(K, *V)
	LoadOrStore(K, *V) (*V, bool)
	LoadOrCompute(K, func() (*V, error)) (*V, error)
	Delete(K)
	Len() int
	All() iter.Seq2[K, *V]
	Clear()
}

// A value has a pointer, which keeps it out of the tiny allocator.
type value struct {
	id    int
	holds any
}

type variant string

func each(t *testing.T, test func(*testing.T, variant)) {
	variants := []variant{"zero", "soft", "fenced", "weak", "unfenced", "rebuilt"}
	if testing.Short() {
		variants = variants[:3] // the others differ from these only in their constructors
	}
	for _, v := range variants {
		t.Run(string(v), func(t *testing.T) { test(t, v) })
	}
}

func build[K comparable, V any](v variant) referenceMap[K, V] {
	switch v {
	case "zero":
		return new(refmap.Map[K, V])
	case "weak":
		return must(refmap.New[K, V]())
	case "soft":
		return must(refmap.New[K, V](refmap.Soft(), refmap.MaxAge(1)))
	case "fenced":
		return must(segmap.NewFenced[K, V](segmap.DefaultSegments))
	case "unfenced":
		return must(segmap.NewUnfenced[K, V](segmap.DefaultSegments))
	}
	m := must(segmap.NewUnfenced[K, V](1))
	m.RebuildFenced()
	m.RebuildUnfenced()
	return m
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// scaled shrinks a count under -short, which is how the emulators run.
func scaled(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// fill stores a new value for each key below n, and returns the values.
func fill(m referenceMap[int, value], n int) []*value {
	values := make([]*value, n)
	for i := range values {
		values[i] = &value{id: i}
		m.Store(i, values[i])
	}
	return values
}

func wantLoad[K comparable, V any](t *testing.T, m referenceMap[K, V], k K, want *V) {
	t.Helper()
	if got, ok := m.Load(k); got != want || ok != (want != nil) {
		t.Fatalf("Load(%v) = %p, %t; want %p", k, got, ok, want)
	}
}

func wantLen(t *testing.T, m interface{ Len() int }, want int) {
	t.Helper()
	if got := m.Len(); got != want {
		t.Fatalf("Len() = %d, want %d", got, want)
	}
}

func awaitLen(t *testing.T, m interface{ Len() int }, want int) {
	t.Helper()
	gctest.Until(t, "the dead entries leave", func() bool { return m.Len() == want })
}

func awaitDeath[T any](t *testing.T, what string, p weak.Pointer[T]) {
	t.Helper()
	gctest.Until(t, what+" is collected", func() bool { return p.Value() == nil })
}

// panicOf returns what f panics with, or nil.
func panicOf(f func()) (r any) {
	defer func() { r = recover() }()
	f()
	return nil
}
