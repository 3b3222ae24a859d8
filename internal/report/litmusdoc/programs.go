package litmusdoc

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/litmus/tso"
	"github.com/fencebench/fencebench/internal/report/document"
)

func answer(a litmus.Answer, withKey bool) (d document.Document) {
	if a.File == "" {
		d.Heading(2, a.Name)
	} else {
		d.Heading(2, a.Name+" ("+a.File+")")
	}
	if a.Question != "" {
		d.Paragraphf("%s", a.Question)
	}
	d.Table(codeTable(a.Threads))
	if a.Initial != nil {
		d.Paragraphf("Initial state: %s, and everything else 0.", strings.Join(a.Initial, " "))
	}
	d.Paragraphf("Condition: %s %s", a.Quantifier, a.Proposition)
	d.List(a.Warnings...)

	d.Append(outcomes(a, withKey))
	if a.Trace != nil {
		d.Heading(3, "A shortest way to "+a.Trace.Outcome)
		d.Table(TraceTable(*a.Trace))
	}
	d.Append(cure(a))
	return d
}

func codeTable(threads [][]string) (t document.Table) {
	for i := range threads {
		t.Columns = append(t.Columns, document.Column{Title: threadName(i)})
	}
	for _, row := range sideBySide(threads) {
		t.Add(row...)
	}
	return t
}

func threadName(t int) string { return "P" + strconv.Itoa(t) }

func outcomes(a litmus.Answer, withKey bool) (d document.Document) {
	heading, title := "What x86-TSO allows", "x86-TSO"
	if a.Trials > 0 {
		heading, title = heading+", and what this CPU does", "Trials"
	}
	d.Heading(3, heading)
	t := countTable(run{title, a.Counts})
	t.Columns = append(t.Columns, document.Column{Title: "Proposition"})
	holding, reordered := 0, 0
	for i, o := range a.Outcomes {
		var mark document.Cell
		if o.Holds {
			mark.Text = "holds"
		}
		t.Rows[i] = append(t.Rows[i], mark)
		if o.Holds && o.Class != litmus.Forbidden {
			holding++
		}
		if o.Class == litmus.Interesting {
			reordered++
		}
	}
	d.Table(t)
	if withKey {
		d.Paragraphf("Key: x86-TSO is the model of x86's memory ordering. The proposition is the condition without its first word. %s", classKey)
	}
	items := []string{fmt.Sprintf("%s: the proposition holds in %s of the %s that x86-TSO allows. Sequential consistency forbids %s of them.",
		a.Observation, noneOr(holding), plural(a.States, "final state"), noneOr(reordered))}
	if a.Conclusion != "" {
		items = append(items, a.Conclusion)
	} else if a.CannotTell != "" {
		items = append(items, "Cannot tell what this CPU does: "+a.CannotTell+".")
	}
	d.List(items...)
	return d
}

// TraceTable has a row for each step, with the store buffers and memory after it.
func TraceTable(trace tso.Trace) document.Table {
	t := document.Table{Columns: []document.Column{{Title: "Step"}}}
	for i := range trace.Code {
		t.Columns = append(t.Columns, document.Column{Title: threadName(i) + "'s buffer"})
	}
	t.Columns = append(t.Columns, document.Column{Title: "Memory"})
	for i, step := range trace.Steps {
		row := []string{fmt.Sprintf("%d. %s", i, step.Action)}
		for _, thread := range step.Threads {
			row = append(row, strings.Join(thread.Buffer, " "))
		}
		t.Add(append(row, strings.Join(step.Memory, " "))...)
	}
	return t
}

func cure(a litmus.Answer) (d document.Document) {
	d.Heading(3, "The cheapest cure")
	switch event := event(&a); {
	case a.Doubtful() && len(a.Cure) == 0:
		d.Paragraphf("Cannot tell whether the protocol needs a fence, since the test may not ask what was meant. See the warning under its condition.")
	case a.Cure == nil:
		d.Paragraphf("No fence can keep the proposition from %s, since that happens even when the threads simply take turns. "+
			"The protocol itself has to change.", event)
	case len(a.Cure) == 0:
		d.Paragraphf("No fence is needed: x86-TSO already keeps the proposition from %s.", event)
	default:
		d.Paragraphf("It takes %s, and no fewer, to keep the proposition from %s.", plural(len(a.Cure), "fence"), event)
		t := document.Table{Columns: []document.Column{{Title: "Thread"}, {Title: "Line", Numeric: true}, {Title: "Fence after"}, {Title: "In Go, write"}, {Title: "In place of"}}}
		for _, f := range a.Cure {
			t.Add(threadName(f.Thread), strconv.Itoa(f.Line), f.After, f.Go, f.Replaces)
		}
		d.Table(t)
	}
	return d
}

func summary(answers []litmus.Answer) document.Table {
	t := document.NewTable("Test", "Observation", "States", "Cure")
	for _, a := range answers {
		cure := plural(len(a.Cure), "fence")
		switch {
		case a.Doubtful() && len(a.Cure) == 0:
			cure = "see its warning"
		case a.Cure == nil:
			cure = "none possible"
		case len(a.Cure) == 0:
			cure = "none needed"
		}
		t.Add(cmp.Or(a.File, a.Name), string(a.Observation), strconv.Itoa(a.States), cure)
	}
	return t
}

func costs(c litmus.Costs) (d document.Document) {
	d.Heading(2, "What a fence costs on this CPU")
	if c.CannotTell != "" {
		d.Paragraphf("Cannot tell: %s.", c.CannotTell)
		return d
	}
	t := document.Table{Columns: []document.Column{{Title: "Fence"}, {Title: "Cycles", Numeric: true}, {Title: "In Go"}}}
	shared := false
	for _, s := range c.Stores {
		cycles := strconv.FormatFloat(s.Cycles, 'f', 1, 64)
		if s.Shared {
			cycles, shared = "~"+cycles, true
		}
		t.Add(s.Fence, cycles, cmp.Or(s.Go, "only in assembly"))
	}
	d.Table(t)
	d.Paragraphf("Each figure is for one store with its fence, to a cell that is in this core's cache. " +
		"A fence takes longer when it has to wait for a cell that another core holds.")
	if shared {
		d.Paragraphf("A figure after ~ may be too high, because another thread shared the core. Run again when the machine is quieter.")
	}
	return d
}

func noneOr(n int) string {
	if n == 0 {
		return "none"
	}
	return strconv.Itoa(n)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
