package litmus

import (
	"strings"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/inspect/litmus/native"
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
)

// A pairing is an access mode, with the names of its store and its load.
type pairing struct {
	level             access.Level
	name, store, load string
}

var (
	plain    = pairing{access.PlainLevel, "plain", "StorePlain", "LoadPlain"}
	opaque   = pairing{access.OpaqueLevel, "opaque", "StoreOpaque", "LoadOpaque"}
	release  = pairing{access.ReleaseLevel, "release/acquire", "StoreRelease", "LoadAcquire"}
	volatile = pairing{access.VolatileLevel, "volatile", "Store", "Load"}
	pairings = []pairing{plain, opaque, release, volatile}

	compiled = map[access.Level]map[string][2]thread{
		access.PlainLevel:    threadsIn[access.Plain](),
		access.OpaqueLevel:   threadsIn[access.Opaque](),
		access.ReleaseLevel:  threadsIn[access.Release](),
		access.VolatileLevel: threadsIn[access.Volatile](),
	}
)

// codeFor returns the threads' statements with p's methods.
func (t *goTest) codeFor(p pairing) (code [2][]string) {
	methods := strings.NewReplacer(".Store(", "."+p.store+"(", ".Load(", "."+p.load+"(")
	for i, statements := range t.code {
		for _, s := range statements {
			code[i] = append(code[i], methods.Replace(s))
		}
	}
	return code
}

func (t *goTest) race(p pairing) race { return goRace(compiled[p.level][t.name]) }

// goRace observes one value, the outcome.
func goRace(threads [2]thread) race {
	const cells = 2
	r := race{cells: make([]uint64, cells), observed: 1, observe: func(trial []native.Line, state program.State) {
		state[0] = trial[cells][0].LoadPlain() | trial[cells+1][0].LoadPlain()
	}}
	for i, run := range threads {
		r.threads = append(r.threads, func(trial []native.Line) {
			trial[cells+i][0].StorePlain(uint64(run(&trial[0][0], &trial[1][0])))
		})
	}
	return r
}

func (t *goTest) class(p pairing, o outcome) Class {
	switch {
	case o != t.reordered:
		return Allowed
	case p == plain && !t.fenced, t.x86Reorders && p != volatile:
		return Interesting
	}
	return Forbidden
}

func (t *goTest) judge(p pairing, seen *tally) Counts {
	c := Counts{Trials: seen.trials}
	for o := range outcome(4) {
		c.Outcomes = append(c.Outcomes, Outcome{Registers: o.String(), Count: seen.entry(program.State{uint64(o)}).count, Class: t.class(p, o)})
	}
	if c.Outcomes[t.reordered].Count == 0 {
		c.CannotTell = seen.tooLittleOverlap()
	}
	return c
}
