package instrument

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A pkg is one call of the compiler.
type pkg struct {
	path, dir string
	std       bool
	fset      *token.FileSet
	declared  map[string]bool // at the top level
	applied   map[string]bool // the patches and replacements that found their place
}

// A file is source with text to insert.
type file struct {
	path    string
	text    []byte
	syntax  *ast.File
	lines   *token.File
	inserts []insert
}

type insert struct {
	offset int
	text   string
}

func (f *file) insert(at token.Pos, text string) {
	f.inserts = append(f.inserts, insert{f.lines.Offset(at), text})
}

func (f *file) edited() []byte {
	slices.SortStableFunc(f.inserts, func(a, b insert) int { return cmp.Compare(a.offset, b.offset) })
	var out []byte
	from := 0
	for _, in := range f.inserts {
		out, from = append(append(out, f.text[from:in.offset]...), in.text...), in.offset
	}
	return append(out, f.text[from:]...)
}

// rewrite returns the files to compile in place of paths.
func (p *pkg) rewrite(paths []string) ([]string, error) {
	plan, planned := plans[p.path]
	if !planned && !p.watched() {
		return paths, nil
	}
	p.fset, p.declared, p.applied = token.NewFileSet(), map[string]bool{}, map[string]bool{}
	var files []*file
	for _, path := range paths {
		if filepath.Base(path) == plan.drop {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		syntax, err := parser.ParseFile(p.fset, path, text, 0)
		if err != nil {
			return paths, nil // the compiler says it better
		}
		for name := range syntax.Scope.Objects {
			p.declared[name] = true
		}
		files = append(files, &file{path: path, text: text, syntax: syntax, lines: p.fset.File(syntax.Pos())})
	}
	var out []string
	for _, f := range files {
		path := f.path
		if text := p.change(f, plan); !bytes.Equal(text, f.text) {
			var err error
			if path, err = save(p.dir, f.path, text); err != nil {
				return nil, err
			}
		}
		out = append(out, path)
	}
	if missing := p.unapplied(plan); missing != "" {
		return nil, fmt.Errorf("this release has no %q to instrument; use Go 1.26 or 1.27, or a newer fencebench", missing)
	}
	added := []string{"hooks.go"}
	if p.path == "runtime" {
		added = nil
	}
	if planned {
		added = append(added, "std.go")
	}
	if plan.add != "" {
		added = append(added, plan.add)
	}
	for _, name := range added {
		text, err := sources.ReadFile("_added/" + name)
		if err != nil {
			return nil, err
		}
		text = bytes.Replace(text, []byte("package added"), []byte("package "+files[0].syntax.Name.Name), 1)
		path, err := save(p.dir, wire.AddedDir+"added_"+name, text)
		if err != nil {
			return nil, err
		}
		out = append(out, path)
	}
	return out, nil
}

func (p *pkg) unapplied(plan plan) string {
	for _, patch := range plan.patches {
		if !p.applied[patch.names] {
			return patch.names
		}
	}
	for old := range plan.replace {
		if !p.applied[old] {
			return old
		}
	}
	return ""
}

var linkname = regexp.MustCompile(`(?m)^(//go:linkname \S+ )(\S+)`)

// change returns the instrumented text of a file.
func (p *pkg) change(f *file, plan plan) []byte {
	if strings.HasPrefix(filepath.Base(f.path), "_cgo_") {
		return f.text
	}
	p.patch(f, plan.patches)
	if p.watched() && !p.declared["clear"] {
		f.reportClears()
	}
	if p.path == "sync/atomic" {
		f.wrapAtomics()
	}
	if !p.std && p.path != wire.Varhandle {
		f.reportReturns()
		f.reportLoops()
		f.numberCalls()
	}
	text := f.edited()
	for old, replacement := range plan.replace {
		if bytes.Contains(text, []byte(old)) {
			text, p.applied[old] = bytes.ReplaceAll(text, []byte(old), []byte(replacement)), true
		}
	}
	if p.std {
		return text
	}
	return linkname.ReplaceAllFunc(text, func(line []byte) []byte {
		parts := linkname.FindStringSubmatch(string(line))
		return []byte(parts[1] + cmp.Or(redirected[parts[2]], parts[2]))
	})
}

func (p *pkg) patch(f *file, patches []patch) {
	for _, patch := range patches {
		names := regexp.MustCompile("^(" + patch.names + ")$")
		for _, d := range f.syntax.Decls {
			if fn, ok := d.(*ast.FuncDecl); ok && fn.Body != nil && names.MatchString(qualified(fn)) {
				f.insert(fn.Body.Lbrace+1, patch.statement+";")
				p.applied[patch.names] = true
			}
		}
	}
}

// qualified returns a function's name, or Type.Method.
func qualified(fn *ast.FuncDecl) string {
	if fn.Recv != nil && len(fn.Recv.List) == 1 {
		if receiver := root(fn.Recv.List[0].Type); receiver != nil {
			return receiver.Name + "." + fn.Name.Name
		}
	}
	return fn.Name.Name
}

func (f *file) reportClears() {
	for node := range ast.Preorder(f.syntax) {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 {
			if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "clear" && declaration(name) == token.NoPos {
				f.insert(call.Args[0].Pos(), "_fenceClear(")
				f.insert(call.Args[0].End(), ")")
			}
		}
	}
}

// reportReturns lets weaken see a store that is still in the buffer when an exported function returns.
func (f *file) reportReturns() {
	for _, d := range f.syntax.Decls {
		if fn, ok := d.(*ast.FuncDecl); ok && fn.Body != nil && fn.Name.IsExported() && !strings.HasSuffix(f.path, "_test.go") {
			f.insert(fn.Body.Lbrace+1, "defer _fenceReturn();")
		}
	}
}
