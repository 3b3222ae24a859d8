package results

import (
	"fmt"
	"testing"
)

func TestCutProcs(t *testing.T) {
	for name, want := range map[string][2]string{
		"A-16": {"A", "16"}, "A/len-10-2": {"A/len-10", "2"}, "A16": {"A16", ""}, "A-": {"A-", ""}, "-4": {"", "4"}, "": {"", ""},
	} {
		if stem, procs := CutProcs(name); [2]string{stem, procs} != want {
			t.Errorf("%q is cut into %q and %q", name, stem, procs)
		}
	}
}

func TestParseLine(t *testing.T) {
	for text, want := range map[string]string{
		"BenchmarkA-2 \t 10\t 1.5 ns/op\t 3 MB/s\n": "{A-2 10 [{1.5 ns/op} {3 MB/s}]} <nil>",
		"BenchmarkA 1 2e-9 sec/op":                  "{A 1 [{2 ns/op}]} <nil>",
		"BenchmarkA\t7":                             "{A 7 []} <nil>",
		"BenchmarkA":                                "{ 0 []} no iteration count",
		"BenchmarkA 1.5 2 ns/op":                    `{ 0 []} "1.5" is no iteration count`,
		"BenchmarkA 1 2 ns/op 3":                    `{ 0 []} "3" is no number with a unit`,
	} {
		if got := fmt.Sprint(ParseLine(text)); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}
