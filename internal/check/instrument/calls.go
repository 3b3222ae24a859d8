package instrument

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"

	"github.com/fencebench/fencebench/internal/check/wire"
)

var operation = regexp.MustCompile(`^(Load|Store|Swap|CompareAndSwap|Add|And|Or|R?Lock|R?Unlock)`)

// Callee returns the last name of the function that is called, or nil.
func Callee(call *ast.CallExpr) *ast.Ident {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := ast.Unparen(call.Fun).(*ast.Ident)
	return name
}

// Operations returns the calls in a file that may use a cell or a lock, with the place that an
// instrumented binary gives each. Its line is that of the opening parenthesis.
func Operations(lines *token.File, syntax *ast.File) map[*ast.CallExpr]wire.Place {
	var calls []*ast.CallExpr
	for node := range ast.Preorder(syntax) {
		if call, ok := node.(*ast.CallExpr); ok && Callee(call) != nil && operation.MatchString(Callee(call).Name) {
			calls = append(calls, call)
		}
	}
	slices.SortFunc(calls, func(a, b *ast.CallExpr) int { return cmp.Compare(a.Lparen, b.Lparen) })
	places, earlier := map[*ast.CallExpr]wire.Place{}, map[int]int{}
	for _, call := range calls {
		at := lines.Position(call.Lparen)
		places[call] = wire.Place{File: at.Filename, Line: at.Line, Nth: earlier[at.Line]}
		earlier[at.Line]++
	}
	return places
}

// numberCalls gives each later operation on a line a line number of its own.
func (f *file) numberCalls() {
	for call, at := range Operations(f.lines, f.syntax) {
		if at.Nth > 0 {
			f.insert(call.Lparen, fmt.Sprintf("/*line :%d:1*/", at.Line+at.Nth*wire.NthStride))
			f.insert(call.Lparen+1, fmt.Sprintf("/*line :%d:1*/", at.Line))
		}
	}
}
