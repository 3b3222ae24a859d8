// Package disassembly lays out the hot instructions of a profile.
package disassembly

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/report/document"
)

// Tables name this many functions or fences, and sum the rest in one row.
const (
	maxFunctions = 20
	maxFences    = 10
	// The runtime's own fences take a stray sample in any run, and are named only from this share.
	notablePercent = 1
)

// Document lays out the whole analysis but for its warnings, ending with what a terminal should keep in view.
// sharingLesson names the lesson to read if a cache line seems to be shared.
func Document(a *perfasm.Analysis, sharingLesson string) document.Document {
	var d document.Document
	cost := Cost{PerOp: a.NanosPerOp, Unit: "ns"}
	d.Heading(1, a.Subject)
	if len(a.Goroutines) > 1 {
		t := shareTable("Goroutine of")
		for i, g := range a.Goroutines {
			t.Add(fmt.Sprintf("%d: %s", i+1, shortName(g.Name)), percent(g.Percent), fmt.Sprint(g.Samples))
		}
		d.Table(t)
	}
	listed := 0.0
	for i, r := range a.Regions {
		d.Heading(2, fmt.Sprintf("Region %d: %s in %s", i+1, percent(r.Percent), shortName(r.Function)))
		if len(a.Goroutines) > 1 && len(r.Goroutines) > 0 {
			d.Paragraphf("Runs on %s.", goroutineNumbers(a, r))
		}
		d.Code(strings.Join(layOut(fullRows(r, cost.column(a, r)), true), "\n"))
		if slices.ContainsFunc(r.Instructions, func(in perfasm.Instruction) bool { return in.Fence && in.Call != "" && in.Samples > 0 }) {
			d.Paragraphf("The marked call goes to a wrapper that is little but a fence. Go's profiler gives the wrapper's samples to the call.")
		}
		listed += r.Percent
	}
	if rest := 100 - listed; rest >= 1 && a.Threshold > 0 {
		d.Paragraphf("The other %s of samples lie in no region of %g%% or more; --threshold lowers that limit.", percent(rest), a.Threshold)
	}
	d.Heading(2, "Hottest functions")
	d.Table(functionTable(a))
	d.Heading(2, "Summary")
	if p, ok := findPayer(a); ok && cost.known() {
		d.Paragraphf("%s", p.finding(a, cost))
	}
	if a.Owner != "" {
		d.Paragraphf("The operations are those of %s. Other goroutines run beside it, so their instructions have no share.", shortName(a.Owner))
	}
	if a.Idle > 0 {
		d.Paragraphf("For %.0f%% of its time the benchmark slept, or waited for a CPU. No instruction has that share.", 100*a.Idle)
	}
	d.Paragraphf("%s", Summary(a))
	d.Table(fenceTable(a))
	suspects := a.Fences
	if a.Contended != nil {
		suspects = append([]perfasm.Fence{*a.Contended}, suspects...)
	}
	for _, f := range suspects {
		if f.Contended() {
			d.Paragraphf("%s at %s takes %.1f times the CPU time that it takes when one CPU does all the work. "+
				"Its cache line is probably shared with another thread. If the threads use different variables, "+
				"pad them apart. `fencebench run %s` has the lesson on false sharing.", f.Text, caller(f.Source), f.Contention, sharingLesson)
		}
	}
	if a.Java != nil {
		d.Paragraphf("In the Java listing, from another machine (%s; %s):", a.Java.Machine, a.Java.Source)
		t := document.NewTable("Fence of", "Share")
		for _, s := range a.Java.Shares {
			t.Add(s.After, percent(s.Percent))
		}
		d.Table(t)
	}
	return d
}

func goroutineNumbers(a *perfasm.Analysis, r perfasm.Region) string {
	var numbers []string
	for i, g := range a.Goroutines {
		if slices.Contains(r.Goroutines, g.Name) {
			numbers = append(numbers, fmt.Sprint("goroutine ", i+1))
		}
	}
	return strings.Join(numbers, " and ")
}

// Summary gives the size of the profile on one line. If fences matter, in this profile
// or in the Java listing, it begins with the share that follows them.
func Summary(a *perfasm.Analysis) string {
	size := fmt.Sprintf("%d samples in %.1f s, %s.", a.Samples, a.Seconds, clip(a.GoVersion, 40))
	var java []string
	if a.Java != nil {
		for _, share := range a.Java.Shares[:min(len(a.Java.Shares), maxFences)] {
			java = append(java, percent(share.Percent))
		}
	}
	if a.AfterFence.Percent < notablePercent && java == nil {
		return size
	}
	s := percent(a.AfterFence.Percent) + " of samples follow a fence"
	inRuntime := 0.0
	for _, f := range a.Fences {
		if f.Runtime {
			inRuntime += f.Percent
		}
	}
	if inRuntime >= notablePercent {
		s += fmt.Sprintf(": %s in Go's runtime and %s outside it", percent(inRuntime), percent(a.AfterFence.Percent-inRuntime))
	}
	if java != nil {
		s += " (Java listing: " + strings.Join(java, " and ") + ")"
	}
	return s + ". " + size
}

func shareTable(names string) document.Table { return document.NewTable(names, "Share", "Samples") }

func functionTable(a *perfasm.Analysis) document.Table {
	rows := slices.Clone(a.Functions)
	if len(rows) > maxFunctions+1 {
		others := perfasm.Function{Name: fmt.Sprintf("%d other functions", len(rows)-maxFunctions)}
		for _, f := range rows[maxFunctions:] {
			others.Samples += f.Samples
		}
		rows = append(rows[:maxFunctions], others)
	}
	t, sum := shareTable("Function"), 0.0
	for i, p := range apportion(rows, a.Samples) {
		t.Add(shortName(rows[i].Name), percent(p), fmt.Sprint(rows[i].Samples))
		sum += p
	}
	t.Add("total", percent(sum), fmt.Sprint(a.Samples))
	return t
}

// apportion rounds percentages to hundredths by largest remainder, so that those printed add up.
func apportion(rows []perfasm.Function, total int64) []float64 {
	exact := func(i int) float64 { return 1e4 * float64(rows[i].Samples) / float64(max(1, total)) }
	order, spare := make([]int, len(rows)), 0.0
	for i := range rows {
		order[i] = i
		spare += math.Mod(exact(i), 1)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(math.Mod(exact(j), 1), math.Mod(exact(i), 1)) })
	percents := make([]float64, len(rows))
	for rank, i := range order {
		hundredths := math.Floor(exact(i))
		if float64(rank) < math.Round(spare) {
			hundredths++
		}
		percents[i] = hundredths / 100
	}
	return percents
}

func fenceTable(a *perfasm.Analysis) document.Table {
	t := document.Table{Columns: []document.Column{{Title: "Fence"}, {Title: "Share", Numeric: true}, {Title: "From"}}}
	others, rest := 0, 0.0
	for _, f := range a.Fences {
		if len(t.Rows) == maxFences || f.Runtime && f.Percent < notablePercent {
			others, rest = others+1, rest+f.Percent
			continue
		}
		t.Add(f.Address.String()+" "+f.Text, percent(f.Percent), caller(f.Source))
	}
	if others > 0 && len(t.Rows) > 0 {
		t.Add(fmt.Sprint(others, " more"), percent(rest), "")
	}
	return t
}

// caller names the line that asked for a fence: the innermost outside the packages that only supply one.
func caller(source []disasm.Frame) string {
	for i, f := range source {
		name := disasm.ShortName(f.Function)
		supplies := strings.HasPrefix(name, "atomic.") || strings.HasPrefix(name, "varhandle.") || strings.HasPrefix(name, "access.")
		if !supplies || i == len(source)-1 {
			return position(f, perfasm.Region{})
		}
	}
	return ""
}
