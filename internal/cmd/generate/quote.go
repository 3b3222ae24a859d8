package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
)

// quote cuts the named declarations, with their comments, out of the module's sources.
func quote(sources fs.FS, excerpts []lab.Excerpt) ([]lesson.Code, error) {
	var quoted []lesson.Code
	for _, e := range excerpts {
		declarations, err := declarationsIn(sources, e.File)
		if err != nil {
			return nil, fmt.Errorf("quoting %s: %w", e.File, err)
		}
		texts := make([]string, len(e.Names))
		for i, name := range e.Names {
			if texts[i] = declarations[name]; texts[i] == "" {
				return nil, fmt.Errorf("quoting %s: it declares no function or type %s", e.File, name)
			}
		}
		quoted = append(quoted, lesson.Code{File: e.File, Source: strings.Join(texts, "\n\n")})
	}
	return quoted, nil
}

func declarationsIn(sources fs.FS, path string) (map[string]string, error) {
	source, err := fs.ReadFile(sources, path)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	declarations := map[string]string{}
	keep := func(name string, doc *ast.CommentGroup, d ast.Decl) {
		var start token.Pos
		if doc != nil {
			start = doc.Pos()
		}
		declarations[name] = string(source[positions.Position(cmp.Or(start, d.Pos())).Offset:positions.Position(d.End()).Offset])
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			keep(receiverOf(d)+d.Name.Name, d.Doc, d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if t, ok := spec.(*ast.TypeSpec); ok {
					keep(t.Name.Name, d.Doc, d)
				}
			}
		}
	}
	return declarations, nil
}

// receiverOf returns "Type." for a method of Type, *Type or Type[T].
func receiverOf(d *ast.FuncDecl) string {
	if d.Recv == nil {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*"), "[")
	return name + "."
}
