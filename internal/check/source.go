package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"

	"github.com/fencebench/fencebench/internal/check/instrument"
	"github.com/fencebench/fencebench/internal/check/wire"
)

// sources reads the files that a trace passes through, each once.
type sources map[string]*sourceFile

type sourceFile struct {
	lines    []string
	operands map[operand]string
}

// An operand is what a line uses through a function or method, or as a channel.
type operand struct {
	line, nth int
	function  string
}

func (s sources) file(path string) *sourceFile {
	if s[path] != nil {
		return s[path]
	}
	text, _ := os.ReadFile(path) // a trace without names is still a trace
	f := &sourceFile{strings.Split(string(text), "\n"), map[operand]string{}}
	s[path] = f
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
	if err != nil {
		return f
	}
	places := instrument.Operations(fset.File(syntax.Pos()), syntax)
	note := func(at token.Pos, nth int, function string, e ast.Expr) {
		key, name := operand{fset.Position(at).Line, nth, function}, strings.TrimPrefix(types.ExprString(e), "&")
		if other, ok := f.operands[key]; ok && other != name {
			name = "" // the line does not say which
		}
		f.operands[key] = name
	}
	for node := range ast.Preorder(syntax) {
		switch n := node.(type) {
		case *ast.SendStmt:
			note(n.Arrow, 0, channel, n.Chan)
		case *ast.RangeStmt:
			note(n.For, 0, channel, n.X)
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				note(n.OpPos, 0, channel, n.X)
			}
		case *ast.CallExpr:
			selector, _ := ast.Unparen(n.Fun).(*ast.SelectorExpr)
			switch name := instrument.Callee(n); {
			case name == nil:
			case name.Name == "close" && len(n.Args) == 1:
				note(n.Lparen, 0, channel, n.Args[0])
			case len(n.Args) > 0 && (selector == nil || takesAddress(name.Name)):
				note(n.Lparen, places[n].Nth, name.Name, n.Args[0])
			case selector != nil:
				note(n.Lparen, places[n].Nth, name.Name, selector.X)
			}
		}
	}
	return f
}

const channel = "<-"

// takesAddress tells the functions of sync/atomic from methods.
func takesAddress(name string) bool {
	return strings.HasSuffix(name, "32") || strings.HasSuffix(name, "64") || strings.HasSuffix(name, "Uintptr") || strings.HasSuffix(name, "Pointer")
}

// operand returns the expression that this place hands to a function of the standard library, or "".
func (s sources) operand(at wire.Place, function string) string {
	if strings.Contains(function, "chan") || strings.HasPrefix(function, "select") {
		function = channel // the runtime's chansend1, closechan, selectnbrecv and so on
	}
	return s.file(at.File).operands[operand{at.Line, at.Nth, function}]
}

func (s sources) line(at wire.Place) string {
	if lines := s.file(at.File).lines; 0 < at.Line && at.Line <= len(lines) {
		return strings.TrimSpace(lines[at.Line-1])
	}
	return ""
}
