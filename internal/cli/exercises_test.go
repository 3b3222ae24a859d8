package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/lab/lesson"
)

// oneCommand has none of the shell's syntax but single quotes, so that a reader can paste it as it is.
var oneCommand = regexp.MustCompile("(?m)^```sh\n(fencebench(?: [-\\w/=.+]+| '[^'\n]*')+)\n```$")

var measuredRow = regexp.MustCompile(`(?m)^\S*\w=\S+ .*\d–\d`)

// TestMain has put this program on PATH as fencebench.
func TestEveryExerciseCanBeDone(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("needs sh, and no -short")
	}
	for _, e := range bench.Experiments() {
		t.Run(e.Name, func(t *testing.T) {
			text, err := lesson.Parse(e.Lesson)
			if err != nil {
				t.Fatal(err)
			}
			found := oneCommand.FindAllStringSubmatch(text.Exercise, -1)
			if len(found) != 1 || !strings.Contains(strings.ToLower(text.Exercise), "predict") {
				t.Fatalf("want a prediction and one sh block with one fencebench command:\n%s", text.Exercise)
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-c", found[0][1])
			cmd.Dir, cmd.Env = t.TempDir(), append(cmd.Environ(), "GORACE=atexit_sleep_ms=0")
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", found[0][1], err, out)
			}
			if strings.Contains(string(out), "measuring 0 cases") {
				t.Skipf("this machine or build can run none of its cases:\n%s", out)
			}
			if !measuredRow.Match(out) {
				t.Errorf("%s shows no case with its interval:\n%s", found[0][1], out)
			}
		})
	}
}
