package weaken

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/fencebench/fencebench/internal/check/instrument"
	"github.com/fencebench/fencebench/internal/check/wire"
)

// An edit replaces a range of source. Edits are small, so that one expression can hold another's.
type edit struct {
	from, to token.Pos
	text     string
}

// A rewriter collects the edits of a plan.
type rewriter struct {
	*unit
	plan
	edits []edit
}

func (r *rewriter) replace(from, to token.Pos, text string) {
	if e := (edit{from, to, text}); from == to || !slices.Contains(r.edits, e) {
		r.edits = append(r.edits, e)
	}
}

// rewrite returns the new text of each file that the plan changes.
func (u *unit) rewrite(p plan) (map[string][]byte, error) {
	r := &rewriter{unit: u, plan: p}
	for _, mention := range p.mentions {
		r.replace(mention.X.Pos(), mention.X.End(), "varhandle")
	}
	for c := range u.root().Preorder((*ast.Ident)(nil)) {
		name := c.Node().(*ast.Ident)
		if name.Name == "Store" && slices.Contains(p.stores, name) {
			r.replace(name.Pos(), name.End(), "StoreRelease")
		}
		w, isWord := r.word(name)
		if !isWord {
			continue
		}
		change := r.use
		if u.code.TypesInfo.Defs[name] != nil {
			change = r.declare
		}
		if !change(c, w) {
			at := u.code.Fset.Position(name.Pos())
			return nil, fmt.Errorf("%s:%d uses %s in a way that a cell does not allow", filepath.Base(at.Filename), at.Line, w.Name())
		}
	}
	return r.apply()
}

func (r *rewriter) word(name *ast.Ident) (word, bool) {
	i := slices.IndexFunc(r.words, func(w word) bool { return w.Name() == name.Name && w.Var == r.variable(name) })
	if i < 0 {
		return word{}, false
	}
	return r.words[i], true
}

// cellType spells a word's new type, given its old one.
func (w word) cellType(old ast.Expr) string {
	if array, ok := old.(*ast.ArrayType); ok && array.Len == nil {
		return "[]" + w.cellType(array.Elt)
	} else if ok {
		return "[" + types.ExprString(array.Len) + "]" + w.cellType(array.Elt)
	}
	if w.cell == "Pointer" {
		return "varhandle.Pointer[byte]" // as near as a typed pointer comes to an unsafe one
	}
	return "varhandle." + w.cell
}

// declare gives the word its type. Names that were declared with it go on lines of their own.
func (r *rewriter) declare(c inspector.Cursor, _ word) bool {
	var old ast.Expr
	separator := "\n"
	switch n := c.Parent().Node().(type) {
	case *ast.Field:
		if _, ok := c.Parent().Parent().Parent().Node().(*ast.StructType); !ok || n.Tag != nil {
			return false
		}
		old = n.Type
	case *ast.ValueSpec:
		if old = n.Type; n.Values != nil {
			return false
		}
		if !c.Parent().Parent().Node().(*ast.GenDecl).Lparen.IsValid() {
			separator = "\nvar "
		}
	default:
		return false
	}
	var lines []string
	for _, name := range declaredNames(c.Parent().Node()) {
		spelt := types.ExprString(old)
		if w, ok := r.word(name); ok {
			spelt = w.cellType(old)
		}
		lines = append(lines, name.Name+" "+spelt)
	}
	r.replace(c.Parent().Node().Pos(), old.End(), strings.Join(lines, separator))
	return true
}

// use turns one use of a word into a call of its method.
func (r *rewriter) use(c inspector.Cursor, w word) bool {
	for slices.Contains([]edge.Kind{edge.SelectorExpr_Sel, edge.IndexExpr_X, edge.ParenExpr_X}, c.ParentEdgeKind()) {
		c = c.Parent()
	}
	e := c.Node().(ast.Expr)
	if _, scalar := r.code.TypesInfo.TypeOf(e).Underlying().(*types.Basic); !scalar {
		return r.useWhole(c, w)
	}
	switch parent := c.Parent().Node().(type) {
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			return c.Parent().ParentEdgeKind() == edge.CallExpr_Args && r.call(c.Parent().Parent(), parent, w)
		}
	case *ast.AssignStmt:
		if c.ParentEdgeKind() == edge.AssignStmt_Lhs {
			r.replace(e.End(), parent.Rhs[0].Pos(), ".StorePlain(")
			r.value(parent.Rhs[0], w)
			r.replace(parent.End(), parent.End(), ")")
			return parent.Tok == token.ASSIGN && len(parent.Lhs) == 1
		}
	case *ast.IncDecStmt:
		return false
	case *ast.KeyValueExpr:
		if v := r.variable(parent.Key); parent.Key == e && v.IsField() {
			return false
		}
	}
	r.replace(e.End(), e.End(), ".LoadPlain()")
	r.result(e, w)
	return true
}

// useWhole allows what an array or slice of cells can do too. A slice may be given a new one.
func (r *rewriter) useWhole(c inspector.Cursor, w word) bool {
	var value ast.Expr
	switch parent := c.Parent().Node().(type) {
	case *ast.RangeStmt:
		return parent.Value == nil
	case *ast.CallExpr:
		return r.isBuiltin(parent, "len", "cap")
	case *ast.KeyValueExpr:
		value = parent.Value
	case *ast.AssignStmt:
		if c.ParentEdgeKind() == edge.AssignStmt_Lhs && len(parent.Lhs) == len(parent.Rhs) {
			value = parent.Rhs[c.ParentEdgeIndex()]
		}
	}
	made, ok := value.(*ast.CallExpr)
	if ok = ok && r.isBuiltin(made, "make"); ok {
		r.replace(made.Args[0].Pos(), made.Args[0].End(), w.cellType(made.Args[0]))
	}
	return ok
}

func (r *rewriter) isBuiltin(call *ast.CallExpr, names ...string) bool {
	builtin, ok := r.code.TypesInfo.Uses[instrument.Callee(call)].(*types.Builtin)
	return ok && slices.Contains(names, builtin.Name())
}

// call turns atomic.AddInt64(&x, 1) into x.Add(1).
func (r *rewriter) call(c inspector.Cursor, address *ast.UnaryExpr, w word) bool {
	call := c.Node().(*ast.CallExpr)
	name := instrument.Callee(call)
	f, ok := r.code.TypesInfo.Uses[name].(*types.Func)
	if !ok || f.Pkg() == nil || f.Pkg().Path() != atomicPath || f.Signature().Recv() != nil || call.Args[0] != address {
		return false
	}
	method, rest := strings.TrimSuffix(f.Name(), w.cell), call.Rparen
	if slices.Contains(r.stores, name) {
		method = "StoreRelease"
	}
	if len(call.Args) > 1 {
		rest = call.Args[1].Pos()
	}
	if _, discarded := c.Parent().Node().(*ast.ExprStmt); !discarded && (method == "Load" || method == "Swap") {
		r.result(call, w)
	}
	r.replace(call.Pos(), address.X.Pos(), "")
	r.replace(address.End(), rest, "."+method+"(")
	for _, argument := range call.Args[1:] {
		r.value(argument, w)
	}
	return true
}

// value and result convert between an unsafe pointer and what its cell holds.
func (r *rewriter) value(e ast.Expr, w word)  { r.convert(e, w, "(*byte)(") }
func (r *rewriter) result(e ast.Expr, w word) { r.convert(e, w, "unsafe.Pointer(") }

func (r *rewriter) convert(e ast.Expr, w word, conversion string) {
	if w.cell == "Pointer" {
		r.replace(e.Pos(), e.Pos(), conversion)
		r.replace(e.End(), e.End(), ")")
	}
}

func (r *rewriter) apply() (map[string][]byte, error) {
	// Of the insertions at one place, a method's name goes first: it belongs to the innermost expression.
	rank := func(e edit) int { return strings.Count(e.text, ".LoadPlain") }
	slices.SortStableFunc(r.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(rank(b), rank(a)))
	})
	files := map[string][]byte{}
	for _, file := range r.code.Syntax {
		lines := r.code.Fset.File(file.Pos())
		edits := slices.DeleteFunc(slices.Clone(r.edits), func(e edit) bool { return e.from < file.FileStart || e.from > file.FileEnd })
		if len(edits) == 0 {
			continue
		}
		if ast.IsGenerated(file) { // as is what the compiler sees of a file that imports C
			return nil, fmt.Errorf("%s is generated, or uses cgo", filepath.Base(r.code.Fset.Position(file.Package).Filename))
		}
		old, err := os.ReadFile(lines.Name())
		if err != nil || len(old) != lines.Size() {
			return nil, cmp.Or(err, fmt.Errorf("%s has changed meanwhile", lines.Name()))
		}
		var text []byte
		from := 0
		for _, e := range edits {
			text, from = append(append(text, old[from:lines.Offset(e.from)]...), e.text...), lines.Offset(e.to)
		}
		if text, err = mendImports(lines.Name(), append(text, old[from:]...)); err != nil {
			return nil, err
		}
		if bytes.Contains(old, []byte("\r\n")) {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
		files[lines.Name()] = text
	}
	return files, nil
}

// mendImports adds and drops the imports that a patch can affect, and formats the file.
func mendImports(path string, text []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	used := func(name string) bool {
		return slices.ContainsFunc(file.Unresolved, func(id *ast.Ident) bool { return id.Name == name })
	}
	for _, pkg := range []string{wire.Varhandle, "unsafe"} {
		if used(filepath.Base(pkg)) {
			astutil.AddImport(fset, file, pkg)
		}
	}
	for _, spec := range slices.Clone(file.Imports) {
		pkg, alias := strings.Trim(spec.Path.Value, "\"`"), ""
		if spec.Name != nil {
			alias = spec.Name.Name
		}
		if (pkg == atomicPath || pkg == "unsafe") && alias != "_" && alias != "." && !used(cmp.Or(alias, filepath.Base(pkg))) {
			astutil.DeleteNamedImport(fset, file, alias, pkg)
		}
	}
	var out bytes.Buffer
	if err := format.Node(&out, fset, file); err != nil {
		return nil, err
	}
	// By custom, the standard library's imports are a group of their own.
	return amongStandard.ReplaceAll(out.Bytes(), []byte("import (\n$1$3\n$2)")), nil
}

var amongStandard = regexp.MustCompile(strings.ReplaceAll(`import \(\n(STD*)(\t(?:\w+ )?"`+wire.Varhandle+`"\n)(STD+)\)`, "STD", `(?:\t(?:\w+ )?"[^".]+"\n)`))
