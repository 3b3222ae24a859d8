package casetest

import (
	"os"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
)

// KeepReleasedNames checks the experiments against testdata/released-benchmarks.txt. Each line
// there is an experiment, "default" or "full", and the name of a case that it must still have.
func KeepReleasedNames(t *testing.T, experiments []lab.Experiment) {
	t.Helper()
	released, err := os.ReadFile("testdata/released-benchmarks.txt")
	if err != nil {
		t.Fatal(err)
	}
	type key struct{ experiment, name string }
	cases := map[key]lab.Case{}
	for _, e := range experiments {
		for _, c := range e.Cases {
			cases[key{e.Name, c.Name}] = c
		}
	}
	for line := range strings.Lines(string(released)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Fields(line)
		if len(fields) != 3 {
			t.Fatalf("%q is not an experiment, a set and a name", line)
		}
		experiment, set, name := fields[0], fields[1], fields[2]
		switch c, found := cases[key{experiment, name}]; {
		case !found:
			t.Errorf("the experiment %s has lost the released benchmark %s", experiment, name)
		case c.Full && set != "full":
			t.Errorf("%s was released in the default set, and must stay there", name)
		}
	}
}
