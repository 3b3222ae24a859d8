package litmusdoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/inspect/litmus/tso"
)

// Explain writes the sentences of a fresh report into it, since its JSON has them too.
func Explain(report litmus.Report) {
	for i, r := range report.Litmus {
		if r.CannotTell == "" {
			report.Litmus[i].Conclusion = concludeInGo(r)
		}
	}
	for i := range report.Programs {
		a := &report.Programs[i]
		if a.Trials > 0 && a.CannotTell == "" {
			a.Conclusion = conclude(a)
		}
		if a.Trace != nil {
			narrate(*a.Trace)
		}
		a.Warnings = warnings(a)
	}
}

// causes says what has happened when a test in Go is reordered on x86.
var causes = map[string]string{
	"store-buffering": "a load ran while the store before it was still in the store buffer",
	"stale-read":      "the compiler reused the first load of data in place of the second",
}

func concludeInGo(r litmus.Result) string {
	o := r.Outcomes[slices.IndexFunc(r.Outcomes, func(o litmus.Outcome) bool { return o.Class != litmus.Allowed })]
	seen := share(o.Registers, o.Count, r.Trials)
	switch {
	case r.Failed():
		return seen + ", which is forbidden: the compiler, the CPU or an emulator has broken the ordering."
	case o.Count > 0 && r.Arch != "amd64" && r.Arch != "386":
		return fmt.Sprintf("%s: the compiler reordered, or this CPU did (%s is not x86).", seen, r.Arch)
	case o.Count > 0:
		return seen + ": " + cmp.Or(causes[r.Test], "x86 keeps this order, so the compiler changed it") + "."
	case o.Class == litmus.Interesting:
		return seen + ", though nothing rules it out."
	case slices.Contains(r.Threads[0], "varhandle.FullFence()"):
		return seen + ": the fence forbids it."
	case r.Pairing == "volatile":
		return seen + ": sequential consistency forbids it."
	}
	return seen + ": x86 forbids it, and the compiler is held back."
}

func conclude(a *litmus.Answer) string {
	var unwanted uint64
	for _, o := range a.Outcomes {
		if o.Class == litmus.Forbidden {
			return share(o.Registers, o.Count, a.Trials) + ", which x86-TSO forbids: the CPU or an emulator has broken the ordering."
		} else if a.Unwanted(o) {
			unwanted += o.Count
		}
	}
	event := "The proposition held"
	if a.Quantifier == program.ForAll {
		event = "The proposition failed"
	}
	switch seen := share(event, unwanted, a.Trials); {
	case unwanted > 0:
		return seen + "."
	case slices.ContainsFunc(a.Outcomes, a.Unwanted):
		return seen + ", though x86-TSO allows it to."
	default:
		return seen + ", as x86-TSO requires."
	}
}

func share(what string, count, trials uint64) string {
	if count == 0 {
		return numbers.Sprintf("%s in none of %d trials", what, trials)
	}
	return numbers.Sprintf("%s in %d of %d trials", what, count, trials)
}

func warnings(a *litmus.Answer) (all []string) {
	if a.StandIn != "" {
		all = append(all, fmt.Sprintf("%s is a test in Go. The model knows nothing of the compiler, so it answers for the program %s, "+
			"which asks the same of the CPU alone.", a.Name, a.StandIn))
	}
	for _, m := range a.Unused {
		all = append(all, fmt.Sprintf("Line %d names %s, which the test neither declares nor uses, so it is always 0.", m.Line, m.Name))
	}
	for _, d := range a.Doubts {
		switch {
		case d.Kind == tso.Vacuous:
			all = append(all, fmt.Sprintf("No order of any kind could lead to the proposition %s, so the test asks nothing about ordering.", event(a)))
		case d.Kind == tso.NeverStored:
			all = append(all, fmt.Sprintf("Line %d loads %s, which nothing stores to, so it is always 0. If that is meant, name it in the initial state.", d.Line, d.Cell))
		case d.Cell != "":
			all = append(all, fmt.Sprintf("Line %d compares %s with %s, but nothing stores %[3]s to %s.", d.Line, d.Name, d.Value, d.Cell))
		default:
			all = append(all, fmt.Sprintf("Line %d compares %s with %s, which it cannot end as in any order.", d.Line, d.Name, d.Value))
		}
	}
	return all
}

// event is what the test's author does not want of the proposition.
func event(a *litmus.Answer) string {
	if a.Quantifier == program.ForAll {
		return "failing"
	}
	return "holding"
}

// actions has $P for the thread, and $1 and $2 for the operands.
var actions = map[tso.Event]string{
	tso.Start:    "start",
	tso.Drain:    "$1 leaves $P's buffer for memory",
	tso.Fence:    "$P passes its fence, with its buffer empty",
	tso.Exchange: "$P reads $1 and writes $2 in one step",
	tso.Store:    "$P stores $1 in memory",
	tso.Buffer:   "$P puts $1 in its store buffer",
	tso.Set:      "$P sets $1",
	tso.Load:     "$P loads $1 from memory into $2",
	tso.Forward:  "$P loads $1 from its own buffer into $2",
}

func narrate(trace tso.Trace) tso.Trace {
	for i, s := range trace.Steps {
		trace.Steps[i].Action = strings.NewReplacer("$P", threadName(s.Thread), "$1", s.Operands[0], "$2", s.Operands[1]).Replace(actions[s.Event])
	}
	return trace
}
