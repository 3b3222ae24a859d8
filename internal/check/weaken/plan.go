package weaken

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

const atomicPath = "sync/atomic"

// cellValues holds the types that varhandle shares with sync/atomic, and the type of each one's value.
var cellValues = map[string]string{
	"Bool": "bool", "Int32": "int32", "Int64": "int64", "Uint32": "uint32", "Uint64": "uint64", "Uintptr": "uintptr", "Pointer": "*T",
}

// A plan is what a patch does to one unit.
type plan struct {
	stores   []*ast.Ident        // the names in calls that become StoreRelease
	mentions []*ast.SelectorExpr // types of sync/atomic that become varhandle's
	words    []word
}

// A word is a plain variable that the functions of sync/atomic use, or an array or slice of such. It becomes a cell.
type word struct {
	*types.Var
	cell string // the name of its new type
}

func (u *unit) root() inspector.Cursor { return inspector.New(u.code.Syntax).Root() }

// choices returns plans that add a store to p, the smallest first.
func (u *unit) choices(p plan, s *site) ([]plan, error) {
	p.stores = append(slices.Clip(p.stores), s.name)
	f := u.code.TypesInfo.Uses[s.name].(*types.Func)
	if f.Pkg().Path() != atomicPath {
		return []plan{p}, nil
	}
	v := u.variable(s.cell)
	switch {
	case v != nil && v.Pkg() != u.code.Types:
		return nil, fmt.Errorf("%s is declared in another package", v.Name())
	case v != nil && v.Exported() && (v.IsField() || v.Parent() == v.Pkg().Scope()):
		return nil, fmt.Errorf("%s is exported, so other packages may depend on its type", v.Name())
	}
	if receiver := f.Signature().Recv(); receiver != nil {
		name := receiver.Type().(*types.Pointer).Elem().(*types.Named).Obj().Name()
		near, all := u.mentions(name, v)
		small, large := p, p
		small.mentions, large.mentions = slices.Concat(p.mentions, near), slices.Concat(p.mentions, all)
		if err := u.unbuiltMention("atomic." + name); err != nil {
			return nil, err
		}
		return []plan{small, large}, nil
	}
	if address, ok := ast.Unparen(s.cell).(*ast.UnaryExpr); !ok || address.Op != token.AND || v == nil {
		return nil, errors.New("its cell comes through a pointer, which may point anywhere")
	}
	if w := (word{v, f.Name()[len("Store"):]}); !slices.Contains(p.words, w) {
		p.words = append(slices.Clip(p.words), w)
	}
	if err := u.unbuiltMention(v.Name()); err != nil {
		return nil, err
	}
	return []plan{p}, nil
}

// variable returns the variable or field that an expression is, is an element of, or takes the address of.
func (u *unit) variable(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := u.code.TypesInfo.ObjectOf(e).(*types.Var); ok {
			return v.Origin()
		}
	case *ast.SelectorExpr:
		return u.variable(e.Sel)
	case *ast.IndexExpr:
		return u.variable(e.X)
	case *ast.UnaryExpr:
		return u.variable(e.X)
	}
	return nil
}

// mentions returns the places that name this type of sync/atomic: those that declare v or give it a value, and all.
// A type assertion must change with whatever it may be given, so if there is one, all are near.
func (u *unit) mentions(name string, v *types.Var) (near, all []*ast.SelectorExpr) {
	asserted := false
	for c := range u.root().Preorder((*ast.SelectorExpr)(nil)) {
		mention := c.Node().(*ast.SelectorExpr)
		if t, ok := u.code.TypesInfo.Uses[mention.Sel].(*types.TypeName); !ok || t.Pkg().Path() != atomicPath || t.Name() != name {
			continue
		}
		all = append(all, mention)
		for outer := range c.Enclosing() {
			var targets []ast.Expr
			switch n := outer.Node().(type) {
			case *ast.TypeAssertExpr, *ast.CaseClause:
				asserted = true
			case *ast.KeyValueExpr:
				targets = append(targets, n.Key)
			case *ast.AssignStmt:
				targets = n.Lhs
			case *ast.Field, *ast.ValueSpec:
				for _, declared := range declaredNames(n) {
					targets = append(targets, declared)
				}
			case ast.Expr:
				continue
			}
			if v != nil && slices.ContainsFunc(targets, func(e ast.Expr) bool { return u.variable(e) == v }) {
				near = append(near, mention)
			}
			break
		}
	}
	if asserted {
		return all, all
	}
	return near, all
}

func declaredNames(n ast.Node) []*ast.Ident {
	if field, ok := n.(*ast.Field); ok {
		return field.Names
	}
	return n.(*ast.ValueSpec).Names
}

// unbuiltMention refuses a change that a file for other systems or tags may depend on, since nothing compiles that here.
func (u *unit) unbuiltMention(name string) error {
	mention := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	for _, path := range u.code.IgnoredFiles {
		if text, err := os.ReadFile(path); err != nil || mention.Match(text) {
			return fmt.Errorf("%s names %s too, and is not part of this build", filepath.Base(path), name)
		}
	}
	return nil
}
