package litmusdoc

import (
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
)

func TestConclusionsInGo(t *testing.T) {
	result := func(pairing, arch string, class litmus.Class, count uint64) litmus.Result {
		return litmus.Result{Test: "store-buffering", Pairing: pairing, Arch: arch, Counts: litmus.Counts{Trials: 51_234, Outcomes: []litmus.Outcome{
			{Registers: "r0=0 r1=1", Class: litmus.Allowed}, {Registers: "r0=0 r1=0", Class: class, Count: count},
		}}}
	}
	for want, r := range map[string]litmus.Result{
		"r0=0 r1=0 in 1,234 of 51,234 trials: a load ran while": result("opaque", "amd64", litmus.Interesting, 1234),
		"in none of 51,234 trials, though nothing rules it out": result("opaque", "amd64", litmus.Interesting, 0),
		"sequential consistency forbids it":                     result("volatile", "amd64", litmus.Forbidden, 0),
		"which is forbidden":                                    result("volatile", "amd64", litmus.Forbidden, 1),
		"arm64 is not x86":                                      result("plain", "arm64", litmus.Interesting, 1),
	} {
		if got := concludeInGo(r); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestConclusionsOfPrograms(t *testing.T) {
	for want, o := range map[string]litmus.Outcome{
		"The proposition held in 1 of 9 trials.":        {Class: litmus.Interesting, Holds: true, Count: 1},
		"in none of 9 trials, though x86-TSO allows it": {Class: litmus.Interesting, Holds: true},
		"in none of 9 trials, as x86-TSO requires":      {Class: litmus.Allowed, Count: 9},
		"x=1 in 1 of 9 trials, which x86-TSO forbids":   {Registers: "x=1", Class: litmus.Forbidden, Count: 1},
	} {
		if got := conclude(&litmus.Answer{Counts: litmus.Counts{Trials: 9, Outcomes: []litmus.Outcome{o}}}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
