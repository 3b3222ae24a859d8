package weaken

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/exp/apidiff"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A Patch makes the released stores release stores.
type Patch struct {
	Diff []byte // with paths from the current directory
	// Get holds the modules that need varhandle and lack it.
	Get []string
}

// Patch rewrites one store after another, and keeps each step after which the package has the same
// API and still compiles. It notes in the report why it left a store alone.
func (r Report) Patch() (patch Patch, _ error) {
	here, err := os.Getwd()
	if err != nil {
		return patch, err
	}
	plans, changed := map[*unit]plan{}, map[string][]byte{}
	for _, s := range r.Stores {
		if s.Verdict != Release {
			continue
		}
		u := s.site.unit
		next, files, err := u.extend(plans[u], s.site)
		if err != nil {
			s.Unpatched = err.Error()
			continue
		}
		plans[u] = next
		maps.Copy(changed, files)
		if !u.requiresVarhandle() && !slices.Contains(patch.Get, u.Module.Path) {
			patch.Get = append(patch.Get, u.Module.Path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		name, err := filepath.Rel(here, path)
		if err != nil || !filepath.IsLocal(name) {
			return Patch{}, fmt.Errorf("git apply takes no path outside the current directory; run this from one that holds %s", path)
		}
		old, err := os.ReadFile(path)
		if err != nil {
			return Patch{}, err
		}
		patch.Diff = append(patch.Diff, diff.Diff("a/"+name, old, "b/"+name, changed[path])...)
	}
	return patch, nil
}

func (u *unit) requiresVarhandle() bool {
	text, _ := os.ReadFile(filepath.Join(u.Module.Dir, "go.mod")) // go list has just read it
	return slices.Contains(strings.Fields(string(text)), filepath.Dir(wire.Varhandle))
}

// extend returns the first plan that adds the store and works, with the files that it changes.
func (u *unit) extend(p plan, s *site) (plan, map[string][]byte, error) {
	choices, first := u.choices(p, s)
	for _, next := range choices {
		files, err := u.rewrite(next)
		if err == nil {
			err = u.verify(files)
		}
		if err == nil {
			return next, files, nil
		}
		if first == nil {
			first = err
		}
	}
	return p, nil, first
}

// verify compiles the changed package, and holds its API against the present one.
func (u *unit) verify(changed map[string][]byte) error {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, path := range u.code.CompiledGoFiles {
		text, ok := changed[path]
		if !ok {
			text, _ = os.ReadFile(path) // if it is gone, it does not parse
		}
		file, err := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	after, err := (&types.Config{Importer: u, Sizes: u.code.TypesSizes}).Check(u.code.PkgPath, fset, files, nil)
	if wrong, ok := errors.AsType[types.Error](err); ok {
		return fmt.Errorf("%s would not compile: %s", filepath.Base(fset.Position(wrong.Pos).Filename), wrong.Msg)
	}
	for _, change := range apidiff.Changes(u.code.Types, after).Changes {
		return fmt.Errorf("the package's API would change (%s)", change.Message)
	}
	return err
}

// Import gives the type checker what the package imports now, and varhandle.
func (u *unit) Import(path string) (*types.Package, error) {
	if known := u.code.Imports[path]; known != nil {
		return known.Types, nil
	}
	if path != wire.Varhandle {
		return nil, errors.New("it is not imported yet")
	}
	// The user's module need not have varhandle yet, so this stands in for what a patch can use of it.
	text := bytes.NewBufferString(`package varhandle; import "sync/atomic"`)
	for name, value := range cellValues {
		parameters := ""
		if name == "Pointer" {
			name, parameters = "Pointer[T]", "Pointer[T any]"
		} else {
			parameters = name
		}
		fmt.Fprintf(text, "; type %s struct{ atomic.%s }", parameters, name)
		fmt.Fprintf(text, "; func (*%[1]s) StoreRelease(%[2]s); func (*%[1]s) StorePlain(%[2]s); func (*%[1]s) LoadPlain() %[2]s", name, value)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "varhandle.go", text, 0)
	if err != nil {
		return nil, err
	}
	return (&types.Config{Importer: u, IgnoreFuncBodies: true}).Check(path, fset, []*ast.File{file}, nil)
}
