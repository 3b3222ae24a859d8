package refmap_test

import (
	"flag"
	"os"
	"testing"
	"weak"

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

// A value has a pointer, which keeps it out of the tiny allocator.
type value struct {
	id    int
	holds any
}

type variant string

// each runs a test on a weak map and on a soft one that lets go of its values as soon as it may.
func each(t *testing.T, test func(*testing.T, variant)) {
	for _, v := range []variant{"weak", "soft"} {
		t.Run(string(v), func(t *testing.T) { test(t, v) })
	}
}

func build[K comparable, V any](v variant) *refmap.Map[K, V] {
	if v == "soft" {
		return must(refmap.New[K, V](refmap.Soft(), refmap.MaxAge(1)))
	}
	return new(refmap.Map[K, V])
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
func fill(m *refmap.Map[int, value], n int) []*value {
	values := make([]*value, n)
	for i := range values {
		values[i] = &value{id: i}
		m.Store(i, values[i])
	}
	return values
}

func wantLoad[K comparable, V any](t *testing.T, m *refmap.Map[K, V], k K, want *V) {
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
