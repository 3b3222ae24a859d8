package litmus

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/inspect/litmus/native"
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/inspect/litmus/tso"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	flag.Parse()
	os.Exit(m.Run())
}

// source writes a test in AT&T syntax.
func source(initial string, code [][]string, condition string) string {
	rows := make([][]string, 1+len(slices.MaxFunc(code, func(a, b []string) int { return len(a) - len(b) })))
	for t, thread := range code {
		column := slices.Concat([]string{fmt.Sprint("P", t)}, thread, make([]string, len(rows)))
		for i := range rows {
			rows[i] = append(rows[i], column[i])
		}
	}
	text := "X86_64 T\n{" + initial + "}\n"
	for _, row := range rows {
		text += strings.Join(row, " | ") + " ;\n"
	}
	return text + condition
}

// A sketch is a random program in a form that needs no parser. Each instruction has a register of its own.
type sketch [][]step

type step struct {
	kind  string // store, load, fence or add
	cell  int
	value uint64
	fence bool // whether one follows
}

func drawSketch(t *rapid.T, maxThreads int) sketch {
	s, value := make(sketch, rapid.IntRange(2, maxThreads).Draw(t, "threads")), uint64(0)
	// A store and then a load from the neighbour's cell is the one pair that x86 reorders, so many threads have it.
	for i := range s {
		kinds := rapid.SliceOfN(rapid.SampledFrom([]string{"store", "load", "fence", "add"}), 1, 5-len(s)).Draw(t, "kinds")
		for _, kind := range kinds {
			value++
			s[i] = append(s[i], step{kind: kind, cell: rapid.IntRange(0, len(s)-1).Draw(t, "cell"), value: value})
		}
		if rapid.IntRange(0, 7).Draw(t, "pair") < 7 {
			s[i] = slices.Insert(s[i], rapid.IntRange(0, len(kinds)).Draw(t, "at"), step{kind: "store", cell: i, value: 20}, step{kind: "load", cell: (i + 1) % len(s)})
		}
	}
	return s
}

// answer asks the model, observing every register and cell.
func (s sketch) answer(t *rapid.T, condition string) Answer {
	code, initial, observed := make([][]string, len(s)), "", ""
	for t, thread := range s {
		observed += fmt.Sprintf("c%d;", t)
		for i, in := range thread {
			code[t] = append(code[t], map[string]string{
				"store": fmt.Sprintf("movq $%d,(c%d)", in.value, in.cell), "load": fmt.Sprintf("movq (c%d),%%r1%d", in.cell, i),
				"add": fmt.Sprintf("lock xaddq %%r1%d,(c%d)", i, in.cell), "fence": "mfence",
			}[in.kind])
			if in.fence {
				code[t] = append(code[t], "mfence")
			}
			initial, observed = initial+fmt.Sprintf("%d:r1%d=%d;", t, i, in.value), observed+fmt.Sprintf("%d:r1%d;", t, i)
		}
	}
	a, err := answerText(source(initial, code, "locations ["+observed+"] "+condition))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// fenced returns the sketch with a fence after the n-th store for each bit n that is set, and the number of stores.
func (s sketch) fenced(set uint) (_ sketch, stores int) {
	s = slices.Clone(s)
	for t := range s {
		s[t] = slices.Clone(s[t])
		for i, in := range s[t] {
			if in.kind == "store" {
				s[t][i].fence = set>>stores&1 != 0
				stores++
			}
		}
	}
	return s, stores
}

// A world is a state of the reference model, which follows the published rules with no shortcut.
type world struct {
	memory  [3]uint64
	threads [3]struct {
		next, buffered int
		registers      [5]uint64
		buffer         [5]step
	}
}

// reference returns the final states under x86-TSO or, without buffers, under sequential consistency.
func (s sketch) reference(buffers bool) []string {
	finals, seen := map[string]bool{}, map[world]bool{}
	var visit func(w world)
	visit = func(w world) {
		if seen[w] {
			return
		}
		seen[w] = true
		done := true
		for t := range s {
			if w.threads[t].buffered > 0 {
				visit(w.drain(t))
			}
			if next := w.threads[t].next; next < len(s[t]) {
				if in := s[t][next]; w.threads[t].buffered == 0 || in.kind == "store" || in.kind == "load" {
					visit(w.execute(t, in, buffers))
				}
			}
			done = done && w.threads[t].buffered == 0 && w.threads[t].next == len(s[t])
		}
		if done {
			finals[w.format(s)] = true
		}
	}
	visit(world{})
	return slices.Sorted(maps.Keys(finals))
}

func (w world) drain(t int) world {
	me := &w.threads[t]
	w.memory[me.buffer[0].cell] = me.buffer[0].value
	me.buffer, me.buffered = [5]step(append(me.buffer[1:], step{})), me.buffered-1
	return w
}

func (w world) execute(t int, in step, buffers bool) world {
	me := &w.threads[t]
	register := &me.registers[me.next]
	me.next++
	switch *register = in.value; in.kind {
	case "store":
		me.buffer[me.buffered] = in
		if me.buffered++; !buffers {
			return w.drain(t)
		}
	case "load":
		*register = w.memory[in.cell]
		for _, store := range me.buffer[:me.buffered] {
			if store.cell == in.cell {
				*register = store.value
			}
		}
	case "add":
		*register = w.memory[in.cell]
		w.memory[in.cell] += in.value
	}
	return w
}

func (w world) format(s sketch) string {
	var registers, cells []string
	for t, thread := range s {
		cells = append(cells, fmt.Sprintf("c%d=%d", t, w.memory[t]))
		for i := range thread {
			registers = append(registers, fmt.Sprintf("%d:r1%d=%d", t, i, w.threads[t].registers[i]))
		}
	}
	return strings.Join(append(registers, cells...), " ")
}

func states(a Answer, classes ...Class) (all []string) {
	for _, o := range a.Outcomes {
		if slices.Contains(classes, o.Class) {
			all = append(all, o.Registers)
		}
	}
	slices.Sort(all)
	return all
}

func TestModelAgreesWithTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSketch(t, 3)
		a, sequential := s.answer(t, ""), s.reference(false)
		if got, want := states(a, Allowed, Interesting), s.reference(true); !slices.Equal(got, want) {
			t.Fatalf("x86-TSO allows %q, want %q", got, want)
		}
		if got := states(a, Allowed); !slices.Equal(got, sequential) {
			t.Fatalf("sequential consistency allows %q, want %q", got, sequential)
		}
		all, _ := s.fenced(^uint(0))
		if got := states(all.answer(t, ""), Allowed, Interesting); !slices.Equal(got, sequential) {
			t.Fatalf("with every store fenced, x86-TSO allows %q, want %q", got, sequential)
		}
	})
}

func TestUnlockedArithmeticIsALoadAndAStore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, parts := make([][]string, 2), make([][]string, 2)
		for i := range 6 {
			thread, cell := i%2, rapid.SampledFrom([]string{"(x)", "(y)"}).Draw(t, "cell")
			in := rapid.SampledFrom([]string{"addq $3,", "xorq $5,", "movq $8,", "lock incq "}).Draw(t, "op")
			whole[thread] = append(whole[thread], in+cell)
			if in[0] == 'a' || in[0] == 'x' {
				parts[thread] = append(parts[thread], "movq "+cell+",%rax", in+"%rax", "movq %rax,"+cell)
			} else {
				parts[thread] = append(parts[thread], in+cell)
			}
		}
		got, want := must(answerText(source("x;y", whole, "locations [x;y]"))), must(answerText(source("x;y", parts, "locations [x;y]")))
		if !slices.Equal(got.Outcomes, want.Outcomes) {
			t.Fatalf("got %v, want %v", got.Outcomes, want.Outcomes)
		}
	})
}

func TestNoOutcomeOfTheModelIsCalledImpossible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSketch(t, 3)
		outcome := rapid.SampledFrom(states(s.answer(t, ""), Allowed, Interesting)).Draw(t, "outcome")
		for _, d := range s.answer(t, "exists "+strings.ReplaceAll(outcome, " ", ` /\ `)).Doubts {
			if d.Kind != tso.NeverStored {
				t.Fatalf("%s is doubted: %+v", outcome, d)
			}
		}
	})
}

func TestCureWorksAndNoSmallerOneDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSketch(t, 3)
		reordered := states(s.answer(t, ""), Interesting)
		if reordered == nil {
			t.Skip("nothing to cure")
		}
		outcome := rapid.SampledFrom(reordered).Draw(t, "outcome")
		condition := "exists " + strings.ReplaceAll(outcome, " ", ` /\ `)
		a := s.answer(t, condition)
		if a.Trace.Outcome != outcome || *a.Fences != len(a.Cure) {
			t.Fatalf("traced %s, and counted %d fences in %v", a.Trace.Outcome, *a.Fences, a.Cure)
		}
		cured, stores := s.fenced(0)
		for _, f := range a.Cure {
			cured[f.Thread][f.Line-4].fence = true // the first instruction is on line 4
		}
		if got := cured.answer(t, condition).Observation; got != Never {
			t.Fatalf("%v leaves %s", a.Cure, got)
		}
		for set := range uint(1) << stores {
			if fewer, _ := s.fenced(set); bits.OnesCount(set) == len(a.Cure)-1 && fewer.answer(t, condition).Observation == Never {
				t.Fatalf("%v is no smallest cure: %+v", a.Cure, fewer)
			}
		}
	})
}

// onCPU skips a test that needs machine code.
func onCPU(t *testing.T) {
	t.Helper()
	_, release, err := raceOf(classic("sb"))
	if err != nil {
		t.Skip(err)
	}
	release()
}

func TestCPUStaysWithinTheModel(t *testing.T) {
	onHardware(t, volatile)
	onCPU(t)
	var trials uint64
	rapid.Check(t, func(rt *rapid.T) {
		a := drawSketch(rt, min(3, thisMachine().cpus)).answer(rt, "")
		if a.run(t.Context(), time.Now().Add(10*time.Millisecond)); a.Failed() {
			rt.Fatal(a.Conclusion)
		}
		trials += a.Trials
	})
	if trials == 0 {
		t.Skip("the machine is too busy to run a batch")
	}
}

// One thread has one final state, so this ties each instruction's encoding to its meaning in the model.
func TestCPUAndModelAgreeOnEveryInstruction(t *testing.T) {
	onCPU(t)
	registers := map[string][]string{
		"b": {"al", "cl", "dil", "r8b", "r13b"}, "w": {"ax", "cx", "di", "r8w", "r13w"},
		"l": {"eax", "ecx", "edi", "r8d", "r13d"}, "q": {"rax", "rcx", "rdi", "r8", "r13"},
	}
	forms := []string{"mov# R,M", "mov# M,R", "mov# C,M", "mov# C,R", "mov# R,S", "xchg# R,M", "xchg# R,S", "lock xadd# R,M", "lock cmpxchg# R,M"}
	for _, op := range []string{"add", "sub", "and", "or", "xor"} {
		forms = append(forms, "lock "+op+"# R,M", "lock "+op+"# C,M", op+"# R,M", op+"# C,M", op+"# M,R", op+"# C,R", op+"# R,S")
	}
	for _, op := range []string{"inc", "dec", "neg", "not"} {
		forms = append(forms, "lock "+op+"# M", op+"# M", op+"# R")
	}
	forms = append(forms, "xadd# R,M", "cmpxchg# R,M", "mfence")
	rapid.Check(t, func(t *rapid.T) {
		var initial, observed string
		var code []string
		for _, r := range registers["q"] {
			initial, observed = initial+fmt.Sprintf("0:%s=%d;", r, rapid.Int64().Draw(t, r)), observed+"0:"+r+";"
		}
		// Each further register moves the one that holds the cells' address.
		for _, r := range []string{"rdx", "rbx", "rbp", "rsi", "r9", "r10", "r11", "r12", "r14"}[:rapid.IntRange(0, 9).Draw(t, "others")] {
			initial += "0:" + r + "=1;"
		}
		for _, form := range rapid.Permutation(forms).Draw(t, "forms")[:program.MaxInstructions] {
			size := rapid.SampledFrom([]string{"b", "w", "l", "q"}).Draw(t, "size")
			register := rapid.SampledFrom(registers[size])
			code = append(code, strings.NewReplacer("#", size, "M", "("+size+")", "C", fmt.Sprint("$", rapid.Int8().Draw(t, "C")),
				"R", "%"+register.Draw(t, "R"), "S", "%"+register.Draw(t, "S")).Replace(form))
		}
		a := must(answerText(source(initial, [][]string{code}, "locations ["+observed+"b;w;l;q]")))
		r, release, _ := raceOf(a.program)
		defer release()
		trial, state := make([]native.Line, len(r.cells)+1), make(program.State, r.observed)
		r.threads[0](trial)
		if r.observe(trial, state); a.States != 1 || a.program.Format(state) != a.Outcomes[0].Registers {
			t.Fatalf("the CPU gave %s, and the model %v", a.program.Format(state), a.Outcomes)
		}
	})
}
