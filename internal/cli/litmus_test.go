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
	err := writeLitmus(cmd, "text", []litmus.Result{{
		Test: "store-buffering", Pairing: "volatile", Trials: 1, Conclusion: "seen once",
		Outcomes: []litmus.Outcome{{Registers: "r0=0 r1=0", Count: 1, Class: litmus.Forbidden}},
	}})
	if err == nil || errors.As(err, new(usageError)) || err.Error() != "store-buffering, volatile: seen once" {
		t.Errorf("error = %v", err)
	}
	if !strings.Contains(out.String(), "1 forbidden") {
		t.Errorf("output:\n%s", out.String())
	}
}
