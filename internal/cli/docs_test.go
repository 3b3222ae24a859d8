package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/lab"
)

// The docs are what a release promises, so whatever they name must exist.

// inDocs calls check with the groups of each match of pattern in each page.
func inDocs(t *testing.T, pattern string, check func(page string, groups []string)) {
	t.Helper()
	pages, _ := filepath.Glob("../../docs/*.md") // the pattern is well formed
	found := 0
	for _, page := range append(pages, "../../README.md", "../../bench/java/README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, groups := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
			found++
			check(strings.TrimPrefix(page, "../../"), groups)
		}
	}
	if found == 0 {
		t.Errorf("nothing in the docs matches %#q", pattern)
	}
}

// helpLists returns the first group of each match of pattern in a command's help.
func helpLists(t *testing.T, command, pattern string) (names []string) {
	out, err := exec.Command("fencebench", strings.Fields(command+" --help")...).Output()
	if err != nil {
		t.Fatal(command, err)
	}
	for _, groups := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(out), -1) {
		names = append(names, groups[1])
	}
	return names
}

func TestTheDocsCommandsAndFlagsExist(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts processes, which emulators cannot")
	}
	const flagLine = `(?m)^ +(?:-\w, )?(--[a-z-]+)`
	flags := map[string][]string{}
	var everyFlag []string
	for _, command := range slices.Concat([]string{""}, helpLists(t, "", `(?m)^  ([a-z]+)  +[A-Z]`)) {
		flags[command] = helpLists(t, command, flagLine)
		everyFlag = append(everyFlag, flags[command]...)
	}
	for _, e := range bench.Experiments() {
		flags[e.Name] = flags[""]
	}
	inDocs(t, "(?m)(?:^(?:\\$ )?|`)(?:fencebench|go run \\.) ([a-z]*)([^`|>#\n]*)", func(page string, m []string) {
		if _, known := flags[m[1]]; !known && !strings.HasPrefix(m[0], "fencebench") { // a sentence may begin with the name
			t.Errorf("%s: no command is named %s", page, m[1])
		}
		for word := range strings.FieldsSeq(m[2]) {
			if flag, _, _ := strings.Cut(word, "="); strings.HasPrefix(flag, "--") && flag != "--" && !slices.Contains(flags[m[1]], flag) {
				t.Errorf("%s: %s has no flag %s", page, m[1], flag)
			}
		}
	})
	inDocs(t, "(?s)```sh\n(.*?)```", func(page string, m []string) {
		for _, line := range regexp.MustCompile(`(?m)^fencebench ([a-z]+)`).FindAllStringSubmatch(m[1], -1) {
			if flags[line[1]] == nil {
				t.Errorf("%s: no command is named %s", page, line[1])
			}
		}
	})
	inDocs(t, "`(--[a-z][a-z-]*)", func(page string, m []string) {
		if !slices.Contains(everyFlag, m[1]) {
			t.Errorf("%s: no command has the flag %s", page, m[1])
		}
	})
}

func TestTheDocsCasesExist(t *testing.T) {
	cases := lab.AllCases(bench.Experiments())
	// These pages also name benchmarks of other programs: the user's, Java's and the peers'.
	foreign := regexp.MustCompile(`(compare|import|asm|files|results|adding-an-experiment|java/README)\.md`)
	inDocs(t, `\b(?:Benchmark)?([A-Z]\w*)((?:/[a-z]+=[a-z0-9]+)+)`, func(page string, m []string) {
		inFamily := func(c lab.Case) bool { return lab.Family(c.Name) == m[1] }
		hasParts := func(c lab.Case) bool {
			lacks := func(part string) bool { return !strings.Contains(c.Name+"/", "/"+part+"/") }
			return inFamily(c) && !slices.ContainsFunc(strings.Split(m[2][1:], "/"), lacks)
		}
		if !slices.ContainsFunc(cases, hasParts) && (slices.ContainsFunc(cases, inFamily) || !foreign.MatchString(page)) {
			t.Errorf("%s: no case is named %s", page, m[0])
		}
	})
}

func TestTheDocsGoNamesAndMakeTargetsExist(t *testing.T) {
	declares := func(files, declaration string) bool {
		paths, _ := filepath.Glob("../../" + files) // the patterns below are well formed
		return slices.ContainsFunc(paths, func(path string) bool {
			text, err := os.ReadFile(path)
			return err == nil && !strings.HasSuffix(path, "_test.go") && regexp.MustCompile(declaration).Match(text)
		})
	}
	inDocs(t, `\b(cycles|daxpy|queue|refmap|varhandle|marks|bench)\.([A-Z]\w*)`, func(page string, m []string) {
		folder := strings.Replace(m[1], "marks", "varhandle/marks", 1)
		if !declares(folder+"/*.go", `(?m)^(func |type |var |const |\t)`+m[2]+`\b`) {
			t.Errorf("%s: %s is not declared", page, m[0])
		}
	})
	inDocs(t, "`make ([a-z-]+)", func(page string, m []string) {
		if !declares("Makefile", `(?m)^`+m[1]+`:`) {
			t.Errorf("%s: make has no target %s", page, m[1])
		}
	})
}
