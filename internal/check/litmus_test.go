package check_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/inspect/litmus/tso"
)

func TestLitmusTestsEndAsTheModelSays(t *testing.T) {
	t.Parallel()
	for name, glob := range map[string]string{"classic": "internal/inspect/litmus/classic/*.litmus", "shared": "../shared/litmus/*/*.litmus"} {
		t.Run(name, func(t *testing.T) {
			files, _ := filepath.Glob(filepath.Join(root, glob))
			if len(files) == 0 {
				t.Skipf("there is no %s", glob)
			}
			source := fmt.Sprintf("package litmus\nimport (\"sync\"; \"testing\"; %q)\n", wire.Varhandle)
			var want [][]string
			for i, file := range files {
				p, err := program.Parse(read(t, file))
				if err != nil {
					t.Fatal(file, err)
				}
				outcomes, err := tso.New(p).Outcomes()
				if err != nil {
					t.Fatal(file, err)
				}
				var states []string
				for _, o := range outcomes {
					states = append(states, fmt.Sprintln([]uint64(o.State)))
				}
				want = append(want, slices.Sorted(slices.Values(states)))
				source += fmt.Sprintf("func Test%d(t *testing.T) {\n%s}\n", i, asGo(t, p))
			}
			write(t, name+"/litmus_test.go", source)
			for i, s := range searchAll(t, "./"+name, "", wire.Request{Logs: true}) {
				if got := logs(s.Result); s.Test.Verdict != wire.Passed || !slices.Equal(got, want[i]) {
					t.Errorf("%s: %s with %v, want %v", files[i], outcome(s.Test), got, want[i])
				}
			}
			t.Logf("%d tests", len(files))
		})
	}
}

func logs(r wire.Result) []string { return slices.Sorted(slices.Values(r.Logs)) }

// asGo returns the body of a test that logs the program's final state. Registers are cells too, with one user.
func asGo(t *testing.T, p *program.Program) string {
	var b strings.Builder
	fmt.Fprintf(&b, "var v [%d]varhandle.Uint64\nvar wg sync.WaitGroup\n", len(p.Variables))
	for i, v := range p.Variables {
		fmt.Fprintf(&b, "v[%d].StorePlain(%d)\n", i, v.Initial)
	}
	for _, thread := range p.Threads {
		b.WriteString("wg.Go(func() {\n")
		for _, in := range thread {
			value := map[program.Kind]string{
				program.Constant: fmt.Sprint(in.Src.Value),
				program.Register: fmt.Sprintf("v[%d].LoadPlain()", in.Src.Index),
				program.Cell:     fmt.Sprintf("v[%d].Load()", in.Src.Index),
			}[in.Src.Kind]
			switch {
			case in.Op == program.Mfence:
				b.WriteString("varhandle.FullFence()\n")
			case in.Op == program.Xchg:
				fmt.Fprintf(&b, "v[%d].StorePlain(v[%d].Swap(%s))\n", in.Src.Index, in.Dst.Index, value)
			case in.Op != program.Mov:
				t.Fatalf("%s: %s has no translation", p.Name, in.Text)
			case in.Dst.Kind == program.Cell:
				fmt.Fprintf(&b, "v[%d].StoreRelease(%s)\n", in.Dst.Index, value)
			default:
				fmt.Fprintf(&b, "v[%d].StorePlain(%s)\n", in.Dst.Index, value)
			}
		}
		b.WriteString("})\n")
	}
	b.WriteString("wg.Wait()\nt.Log([]uint64{")
	for _, view := range p.Observed {
		fmt.Fprintf(&b, "v[%d].Load(), ", view.Index)
	}
	return b.String() + "})\n"
}
