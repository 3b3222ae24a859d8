package litmus

import (
	"regexp"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/varhandle"
)

var method = regexp.MustCompile(`\.((?:Load|Store|FullFence)\w*)\(`)

// The code that the reader is shown is text. This ties it to the instructions that run.
func TestShownCodeIsTheCodeThatRuns(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if !varhandle.NativeRelease() {
		t.Skip("release stores fall back to sync/atomic in this build")
	}
	functions := map[string][2]string{
		"store-buffering":        {"storeThenLoad0", "storeThenLoad1"},
		"store-buffering-fenced": {"storeFenceLoad0", "storeFenceLoad1"},
		"message-passing":        {"publish", "receive"},
		"load-buffering":         {"loadThenStore0", "loadThenStore1"},
		"stale-read":             {"publish", "receiveAgain"},
	}
	for p, shape := range map[pairing]string{opaque: "Opaque", release: "Release", volatile: "Volatile"} {
		for _, test := range goTests {
			for side, statements := range test.codeFor(p) {
				var want, got []string
				for _, m := range method.FindAllStringSubmatch(strings.Join(statements, "\n"), -1) {
					want = append(want, m[1])
				}
				f := asmtest.Func(t, `litmus\.`+functions[test.name][side]+`\[go\.shape\.struct \{ `+shape)
				for _, in := range f.Insts {
					if in.Op != "MOV" && !in.Fence || !strings.Contains(in.Text, "(") {
						continue
					}
					for _, frame := range in.Source {
						if _, name, ok := strings.Cut(frame.Function, "varhandle.(*Uint64)."); ok {
							got = append(got, name)
						} else if in.Fence && strings.HasSuffix(frame.Function, "varhandle.FullFence") {
							got = append(got, "FullFence")
						}
					}
				}
				if strings.Join(got, " ") != strings.Join(want, " ") || len(f.Insts.Calls()) > 0 {
					t.Errorf("%s runs %v, but %v is shown:\n%s", f.Name, got, want, f.Insts)
				}
			}
		}
	}
}
