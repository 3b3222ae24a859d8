package host

import (
	"math/bits"
	"time"

	"github.com/fencebench/fencebench/internal/core/meter"
)

// A Chain is a run of dependent instructions whose cycles are the same on every x86-64 core.
// None is one that the meter calibrates on, so the difference is the meter's error.
type Chain struct {
	Name     string  `json:"name"`
	Known    float64 `json:"known_cycles"`
	Measured float64 `json:"measured_cycles"`
	NotExact string  `json:"not_exact,omitempty"` // the reason, if the core was not free
}

// links is the length of a chain. The loops are unrolled, so that their counts seldom delay a link.
const links, unrolled = 100, 4

// carried keeps the compiler from dropping a chain, or knowing its operands.
var carried uint32

func rotations(n int) {
	x, k := carried, carried|1
	for range n * links / unrolled {
		x = bits.RotateLeft32(bits.RotateLeft32(x, 7)+k, 7) + k
		x = bits.RotateLeft32(bits.RotateLeft32(x, 7)+k, 7) + k
	}
	carried = x
}

func swaps(n int) {
	x, k := carried, carried|1
	for range n * links / unrolled {
		x = bits.ReverseBytes32(bits.ReverseBytes32(x)-k) - k
		x = bits.ReverseBytes32(bits.ReverseBytes32(x)-k) - k
	}
	carried = x
}

func products(n int) {
	x, k := carried, carried|1
	for range n * links / unrolled {
		x = (x*k^k)*k ^ k
		x = (x*k^k)*k ^ k
	}
	carried = x
}

// Chains measures the chains. It returns none if cycles are not counted, or the build would lengthen them.
func Chains() []Chain {
	if meter.Unavailable() != "" || instrumented() {
		return nil
	}
	chains := []Chain{{Name: "rotate, add", Known: 2 * links}, {Name: "swap bytes, subtract", Known: 2 * links}, {Name: "multiply 32 bits, xor", Known: 4 * links}}
	const slices, wait = 10 * meter.Slices, time.Second
	for i, r := range meter.Measure([]meter.Subject{{Step: rotations}, {Step: swaps}, {Step: products}}, slices, wait) {
		chains[i].Measured, chains[i].NotExact = r.Cycles, r.Why
	}
	return chains
}
