// Gen writes varhandle's cell types from one template. Run it with `go generate ./varhandle`.
//
// One generic type would do the same work, but its methods would have to test the size of the
// value. That test counts against the inlining budget of every function that uses a cell.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"log"
	"os"
	"strings"
	"text/template"
)

//go:embed cells.go.tmpl
var cellsTemplate string

// A cell describes one type to the template.
type cell struct {
	Name, Type string // Pointer, Pointer[T]
	Params     string // the type parameters, with their constraints
	Value      string // the type that the methods take and return
	Zero       string
	Word       string // the type in memory
	Atomic     string // how the names of sync/atomic's functions for Word end
	Integer    bool

	toWord, toValue string // formats that convert an expression
}

func (c cell) ToWord(value string) string { return fmt.Sprintf(c.toWord, value) }
func (c cell) ToValue(word string) string { return fmt.Sprintf(c.toValue, word) }

func integer(name string) cell {
	value := strings.ToLower(name)
	return cell{Name: name, Type: name, Value: value, Zero: "0", Word: value, Atomic: name, Integer: true, toWord: "%s", toValue: "%s"}
}

var cells = []cell{
	{Name: "Bool", Type: "Bool", Value: "bool", Zero: "false", Word: "uint32", Atomic: "Uint32", toWord: "bit(%s)", toValue: "%s != 0"},
	integer("Int32"), integer("Int64"), integer("Uint32"), integer("Uint64"), integer("Uintptr"),
	{
		Name: "Pointer", Type: "Pointer[T]", Params: "[T any]", Value: "*T", Zero: "nil",
		Word: "unsafe.Pointer", Atomic: "Pointer", toWord: "unsafe.Pointer(%s)", toValue: "(*T)(%s)",
	},
}

func source() ([]byte, error) {
	var out bytes.Buffer
	if err := template.Must(template.New("cells").Parse(cellsTemplate)).Execute(&out, cells); err != nil {
		return nil, err
	}
	return format.Source(out.Bytes())
}

func main() {
	text, err := source()
	if err == nil {
		err = os.WriteFile("cells.go", text, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}
