package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// reportLoops makes each loop that could be a spin tell the engine, at the start of every pass,
// of the local variables that a pass may change. The engine sees all other changes itself.
func (f *file) reportLoops() {
	for node := range ast.Preorder(f.syntax) {
		switch fn := node.(type) {
		case *ast.FuncDecl:
			if fn.Body != nil {
				f.reportLoopsIn(fn, fn.Body)
			}
		case *ast.FuncLit:
			f.reportLoopsIn(fn, fn.Body)
		}
	}
}

func (f *file) reportLoopsIn(fn ast.Node, body *ast.BlockStmt) {
	// The marks are declared first, since a goto may not jump over a declaration.
	marks := len(f.inserts)
	f.insert(body.Lbrace+1, "")
	jumps := map[string]token.Pos{} // the first goto to each label
	var lists [][]ast.Stmt
	ast.Inspect(body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && jumps[n.Label.Name] == token.NoPos {
				jumps[n.Label.Name] = n.Pos()
			}
		case *ast.BlockStmt:
			lists = append(lists, n.List)
		case *ast.CaseClause:
			lists = append(lists, n.Body)
		case *ast.CommClause:
			lists = append(lists, n.Body)
		}
		return true
	})
	// begin starts a loop afresh before the statement, and returns the call for each of its passes.
	begin := func(statement ast.Stmt, from token.Pos, pass ...ast.Node) string {
		mark := fmt.Sprint("_fenceMark", f.lines.Offset(from))
		f.inserts[marks].text += "var " + mark + " [8]uint64;"
		f.insert(statement.Pos(), mark+"[0] = 0;")
		locals := "0" // a variadic call would fill an array, and so change the frame in every pass
		for _, name := range f.changedLocals(fn, from, pass) {
			locals = fmt.Sprintf("_fenceLocal(%s, &%s)", locals, name)
		}
		return fmt.Sprintf("_fenceLoop(&%s, %s)", mark, locals)
	}
	for _, list := range lists {
		for i, statement := range list {
			inner := statement
			if labelled, ok := statement.(*ast.LabeledStmt); ok {
				inner = labelled.Stmt
				if jump := jumps[labelled.Label.Name]; jump != token.NoPos {
					if jump < labelled.Pos() || breaksTo(labelled) {
						continue // a jump could enter the loop without starting it afresh
					}
					f.insert(labelled.Colon+1, begin(statement, labelled.Pos(), &ast.BlockStmt{List: list[i:]})+";")
					statement = inner
				}
			}
			switch loop, _ := inner.(*ast.ForStmt); {
			case loop == nil:
			case loop.Cond == nil:
				f.insert(loop.Body.Lbrace+1, begin(statement, loop.Body.Pos(), loop.Post, loop.Body)+";")
			default:
				f.insert(loop.Cond.Pos(), begin(statement, loop.Cond.Pos(), loop.Cond, loop.Post, loop.Body)+" == 0 && (")
				f.insert(loop.Cond.End(), ")")
			}
		}
	}
}

// breaksTo reports whether a break or continue names the label, which must then stay on its statement.
func breaksTo(labelled *ast.LabeledStmt) bool {
	for node := range ast.Preorder(labelled) {
		if b, ok := node.(*ast.BranchStmt); ok && b.Tok != token.GOTO && b.Label != nil && b.Label.Name == labelled.Label.Name {
			return true
		}
	}
	return false
}

// changedLocals returns the variables that fn declares before from, and that the pass assigns or
// takes the address of. Those of an outer function are reached through pointers.
func (f *file) changedLocals(fn ast.Node, from token.Pos, pass []ast.Node) (names []string) {
	note := func(targets ...ast.Expr) {
		for _, target := range targets {
			name := root(target)
			if name == nil || name.Name == "_" || slices.Contains(names, name.Name) {
				continue
			}
			if at := declaration(name); fn.Pos() <= at && at < from && !onlyPaces(fn, at) {
				names = append(names, name.Name)
			}
		}
	}
	for _, part := range pass {
		if part == nil {
			continue
		}
		for node := range ast.Preorder(part) {
			switch n := node.(type) {
			case *ast.AssignStmt:
				note(n.Lhs...)
			case *ast.IncDecStmt:
				note(n.X)
			case *ast.RangeStmt:
				note(n.Key, n.Value)
			case *ast.SliceExpr:
				note(n.X)
			case *ast.UnaryExpr:
				if n.Op == token.AND {
					note(n.X)
				}
			}
		}
	}
	return names
}

// onlyPaces reports whether the variable declared there is a count of tries that decides nothing but
// when to yield or how long to sleep. Such a count does not make a pass differ from the one before.
func onlyPaces(fn ast.Node, variable token.Pos) bool {
	var paces func(s ast.Stmt) bool
	paces = func(s ast.Stmt) bool {
		switch s := s.(type) {
		case nil:
			return true
		case *ast.IncDecStmt:
			name, ok := s.X.(*ast.Ident)
			return ok && declaration(name) == variable
		case *ast.AssignStmt:
			name, ok := s.Lhs[0].(*ast.Ident)
			return ok && len(s.Lhs) == 1 && declaration(name) == variable && arithmetic(s.Rhs[0])
		case *ast.ExprStmt:
			call, ok := s.X.(*ast.CallExpr)
			return ok && (isCall(call, "runtime", "Gosched") || isCall(call, "time", "Sleep") && arithmetic(call.Args[0]))
		case *ast.BlockStmt:
			return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !paces(s) })
		case *ast.IfStmt:
			return paces(s.Init) && arithmetic(s.Cond) && paces(s.Body) && paces(s.Else)
		}
		return false
	}
	only := true
	ast.Inspect(fn, func(node ast.Node) bool {
		switch n := node.(type) {
		case ast.Stmt:
			return !paces(n)
		case *ast.Field:
			// A result is used by the caller.
			only = only && !slices.ContainsFunc(n.Names, func(name *ast.Ident) bool { return name.Pos() == variable })
		case *ast.Ident:
			only = only && (declaration(n) != variable || n.Pos() == variable)
		}
		return only
	})
	return only
}

// arithmetic reports whether an expression can neither panic nor have an effect.
func arithmetic(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident, *ast.BasicLit:
		return true
	case *ast.SelectorExpr:
		name, ok := e.X.(*ast.Ident)
		return ok && name.Name == "time" && declaration(name) == token.NoPos
	case *ast.BinaryExpr:
		_, constant := e.Y.(*ast.BasicLit)
		return arithmetic(e.X) && arithmetic(e.Y) && (constant || e.Op != token.QUO && e.Op != token.REM)
	case *ast.CallExpr:
		name, _ := e.Fun.(*ast.Ident)
		pure := isCall(e, "time", "Duration") || name != nil && (name.Name == "min" || name.Name == "max")
		return pure && !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !arithmetic(arg) })
	}
	return false
}

func isCall(call *ast.CallExpr, pkg, function string) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	name, ok := selector.X.(*ast.Ident)
	return ok && name.Name == pkg && declaration(name) == token.NoPos && selector.Sel.Name == function
}

// root returns the name at the bottom of an expression such as a.b[i].c, or nil.
func root(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return root(e.X)
	case *ast.IndexExpr:
		return root(e.X)
	case *ast.IndexListExpr:
		return root(e.X)
	case *ast.StarExpr:
		return root(e.X)
	}
	return nil
}

// declaration returns where this file declares the variable or function that a name stands for.
// The parser's own resolution is enough for that, and needs no types from other packages.
func declaration(name *ast.Ident) token.Pos {
	if name.Obj == nil || name.Obj.Kind != ast.Var && name.Obj.Kind != ast.Fun {
		return token.NoPos
	}
	return name.Obj.Pos()
}
