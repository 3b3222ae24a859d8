package weaken

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/instrument"
	"github.com/fencebench/fencebench/internal/check/wire"
)

// A unit is files that are compiled together: a package with its own tests, or its external tests.
type unit struct {
	check.Package
	code *packages.Package
}

// A site is a store's place in the syntax.
type site struct {
	place wire.Place
	unit  *unit
	name  *ast.Ident // Store, StoreUint64 and so on
	call  *ast.CallExpr
	cell  ast.Expr // the receiver, or the first argument
}

// findStores returns the stores of these packages in source order, those of test files last.
func findStores(ctx context.Context, named []check.Package) ([]*Store, error) {
	var paths []string
	for _, p := range named {
		paths = append(paths, p.ImportPath)
	}
	config := packages.Config{Context: ctx, Tests: true, Mode: packages.LoadSyntax | packages.NeedForTest, BuildFlags: []string{"-race=false"}}
	loaded, err := packages.Load(&config, paths...)
	if err != nil {
		return nil, err
	}
	stores := []*Store{}
	for _, p := range named {
		for _, code := range loaded {
			own := code.PkgPath == p.ImportPath && (code.ForTest == p.ImportPath || code.ForTest == "" && len(p.TestGoFiles) == 0)
			if !own && code.PkgPath != p.ImportPath+"_test" {
				continue
			}
			if len(code.Errors) > 0 {
				return nil, fmt.Errorf("%s does not build: %w", p.ImportPath, code.Errors[0])
			}
			u := &unit{p, code}
			for _, file := range code.Syntax {
				stores = append(stores, u.storesIn(file)...)
			}
		}
	}
	inTest := func(s *Store) int { return strings.Count(s.At, "_test.go:") }
	slices.SortStableFunc(stores, func(a, b *Store) int { return cmp.Compare(inTest(a), inTest(b)) })
	return stores, nil
}

func (u *unit) storesIn(file *ast.File) (stores []*Store) {
	places, calls := instrument.Operations(u.code.Fset.File(file.Pos()), file), map[*ast.Ident]*ast.CallExpr{}
	for call := range places {
		calls[instrument.Callee(call)] = call
	}
	for _, declaration := range file.Decls {
		for node := range ast.Preorder(declaration) {
			name, _ := node.(*ast.Ident)
			f, _ := u.code.TypesInfo.Uses[name].(*types.Func)
			if !isStore(f) {
				continue
			}
			at := u.code.Fset.Position(name.Pos())
			s := &Store{Package: u.ImportPath, site: &site{wire.Place{File: at.Filename, Line: at.Line}, u, name, calls[name], nil}}
			if fn, ok := declaration.(*ast.FuncDecl); ok {
				s.Function = shortName(u.code.TypesInfo.Defs[fn.Name].(*types.Func).FullName())
			}
			if call := s.site.call; call == nil {
				s.Reason = Indirect
			} else {
				s.site.place, s.site.cell = places[call], call.Args[0]
				if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.Signature().Recv() != nil && !u.code.TypesInfo.Types[selector.X].IsType() {
					s.site.cell = selector.X
				}
				s.Cell = strings.TrimPrefix(types.ExprString(s.site.cell), "&")
			}
			if f.FullName() == "(*sync/atomic.Value).Store" {
				s.Reason = IsValue
			}
			s.At = u.Spell(s.site.place)
			stores = append(stores, s)
		}
	}
	return stores
}

func isStore(f *types.Func) bool {
	if f == nil || f.Pkg() == nil {
		return false
	}
	return f.Pkg().Path() == atomicPath && strings.HasPrefix(f.Name(), "Store") || f.Pkg().Path() == wire.Varhandle && f.Name() == "Store"
}

// shortName turns a function's full name, from go/types or from the runtime, into Function or Type.Method.
func shortName(full string) string {
	if open := strings.Index(full, "["); open >= 0 {
		full = full[:open] + full[strings.LastIndex(full, "]")+1:]
	}
	_, name, _ := strings.Cut(path.Base(strings.NewReplacer("(", "", ")", "", "*", "").Replace(full)), ".")
	return name
}
