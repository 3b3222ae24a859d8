package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
)

// No working machine gives a forbidden outcome, so a script cannot test this.
func TestForbiddenOutcomeIsPrintedAndFails(t *testing.T) {
	var out strings.Builder
	cmd := new(cobra.Command)
	cmd.SetOut(&out)
	counts := litmus.Counts{Trials: 1, Conclusion: "seen once", Outcomes: []litmus.Outcome{{Registers: "r0=0 r1=0", Count: 1, Class: litmus.Forbidden}}}
	err := writeLitmus(cmd, "text", litmus.Report{
		Litmus:   []litmus.Result{{Test: "store-buffering", Pairing: "volatile", Counts: counts}},
		Programs: []litmus.Answer{{File: "my.litmus", Counts: counts}},
	})
	if err == nil || errors.As(err, new(usageError)) || err.Error() != "store-buffering, volatile: seen once\nmy.litmus: seen once" {
		t.Errorf("error = %v", err)
	}
	if strings.Count(out.String(), "1 forbidden") != 2 {
		t.Errorf("output:\n%s", out.String())
	}
}
