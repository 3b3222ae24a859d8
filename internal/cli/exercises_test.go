package cli

import (
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/report"
)

// oneCommand has none of the shell's syntax but single quotes, so that a reader can paste it as it is.
var oneCommand = regexp.MustCompile("(?m)^```sh\n(fencebench(?: [-\\w/=.+]+| '[^'\n]*')+)\n```$")

// An answer names the cases that it talks about by their settings, as in `lines=1/mode=release`.
var caseName = regexp.MustCompile("`((?:\\w+/)?\\w+=\\w+(?:/\\w+=\\w+)*)`")

// TestMain has put this program on PATH as fencebench.
func TestEveryExerciseMeasuresWhatItsAnswerTalksAbout(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("needs sh, and no -short")
	}
	for _, e := range bench.Experiments() {
		t.Run(e.Name, func(t *testing.T) {
			text, err := lesson.Parse(e.Lesson)
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(text.Exercise, "\nfencebench check") {
				t.Skip("check grades this exercise, and it measures nothing")
			}
			found, named := oneCommand.FindAllStringSubmatch(text.Exercise, -1), caseName.FindAllStringSubmatch(text.Answer, -1)
			if len(found) != 1 || !strings.Contains(strings.ToLower(text.Exercise), "predict") || len(named) < 2 {
				t.Fatalf("want a prediction, one sh block with one fencebench command, and an answer that names two cases:\n%s\n%s", text.Exercise, text.Answer)
			}
			printed := runExercise(t, found[0][1])
			for _, name := range named {
				if !slices.ContainsFunc(printed, func(c report.Case) bool { return strings.Contains("/"+c.Name+"/", "/"+name[1]+"/") }) {
					t.Errorf("%s does not measure %s", found[0][1], name[1])
				}
			}
		})
	}
}

// runExercise runs the command briefly. It returns the cases that it measured, or that this machine cannot run.
func runExercise(t *testing.T, command string) []report.Case {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command+" --rounds 1 --benchtime 1ms --format json")
	var progress strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(cmd.Environ(), "GORACE=atexit_sleep_ms=0"), &progress
	out, err := cmd.Output()
	var r report.Report
	if err := errors.Join(err, json.Unmarshal(out, &r)); err != nil || len(r.Experiments) != 1 {
		t.Fatalf("%s: %v\n%s", command, err, &progress)
	}
	return slices.DeleteFunc(r.Experiments[0].Cases, func(c report.Case) bool { return c.Runs[0].Samples == 0 && c.Runs[0].Skipped == "" })
}
