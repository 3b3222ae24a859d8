package litmus

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/results/textfile"
)

// A Test is a built-in test or a user's file.
type Test struct {
	Name, Question string
	File           string // empty for a built-in test
	Default        bool   // whether it runs when no test is named
	// program is the test itself or, for a test in Go, what the model is asked in its place.
	program *program.Program
	inGo    *goTest
}

// InGo reports whether the test is Go code, which runs once in each pairing of store and load.
func (t Test) InGo() bool { return t.inGo != nil }

//go:embed classic
var classicFiles embed.FS

var classicNames = []string{"sb", "mp", "lb", "r", "2+2w", "store-forwarding", "wrc", "iriw", "dekker", "dekker-one-fence", "dekker-two-fences"}

func classic(name string) *program.Program {
	return must(program.Parse(string(must(classicFiles.ReadFile("classic/" + name + ".litmus")))))
}

// must is for the built-in tests, which the package's own tests show to be free of errors.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Tests returns the built-in tests, in teaching order.
func Tests() (all []Test) {
	for i, t := range goTests {
		all = append(all, Test{Name: t.name, Question: t.question, Default: !t.fenced, program: classic(t.classic), inGo: &goTests[i]})
	}
	for _, name := range classicNames {
		p := classic(name)
		all = append(all, Test{Name: name, Question: p.Description, program: p})
	}
	return all
}

// Names returns the names of the built-in tests.
func Names() (names []string) {
	for _, t := range goTests {
		names = append(names, t.name)
	}
	return append(names, classicNames...)
}

// An UnknownTestError is the name of a test that does not exist.
type UnknownTestError string

func (e UnknownTestError) Error() string {
	return fmt.Sprintf("%q is no litmus test; the tests are %s", string(e), strings.Join(Names(), ", "))
}

// Named returns the built-in test of this name, in any letter case, or an [UnknownTestError].
func Named(name string) (Test, error) {
	i := slices.Index(Names(), strings.ToLower(name))
	if i < 0 {
		return Test{}, UnknownTestError(name)
	}
	return Tests()[i], nil
}

// Read reads a .litmus file.
func Read(r io.Reader, file string) (Test, error) {
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(r), program.MaxBytes+1))
	if err != nil {
		return Test{}, fmt.Errorf("%w; name a .litmus file", err)
	}
	p, err := program.Parse(string(text))
	if err != nil {
		return Test{}, fmt.Errorf("%s: %w", file, err)
	}
	return Test{Name: p.Name, Question: p.Description, File: file, program: p}, nil
}
