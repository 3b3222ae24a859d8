package instrument

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"
)

// atomicName matches the functions of sync/atomic that are assembly. The others for pointers call those for uintptr.
const atomicName = `(Load|Store|Swap|CompareAndSwap|Add|And|Or)(Int32|Int64|Uint32|Uint64|Uintptr)|LoadPointer`

var (
	atomicFunction = regexp.MustCompile("^(?:" + atomicName + ")$")
	atomicText     = regexp.MustCompile("TEXT ·(" + atomicName + `)\(`)
)

// wrapAtomics renames each such function, and gives its name to one that asks the model first.
func (f *file) wrapAtomics() {
	for _, d := range f.syntax.Decls {
		fn, ok := d.(*ast.FuncDecl)
		if !ok || fn.Body != nil || !atomicFunction.MatchString(fn.Name.Name) {
			continue
		}
		if f.insert(fn.Name.Pos(), "_fenceNative"); fn.Name.Name == "LoadPointer" {
			continue // value.go has its wrapper
		}
		parts := atomicFunction.FindStringSubmatch(fn.Name.Name)
		parameters, arguments, operands, result := ", a T", ", a", "uint64(a), 0", "T"
		answer := "return T(old)"
		switch parts[1] {
		case "Load":
			parameters, arguments, operands = "", "", "0, 0"
		case "Store":
			result, answer = "", "_ = old; return"
		case "Add":
			answer = "return T(old) + a"
		case "CompareAndSwap":
			parameters, arguments, operands, result = ", a, b T", ", a, b", "uint64(b), uint64(a)", "bool"
			answer = "return T(old) == a"
		}
		native := "_fenceNative" + fn.Name.Name + "(p" + arguments + ")"
		if result != "" {
			native = "return " + native
		}
		wrapper := fmt.Sprintf("\nfunc %s(p *T%s) %s { %s; %s }\n", fn.Name.Name, parameters, result,
			modelled(fmt.Sprintf("old := _fenceAtomic(%q, _fenceAddress(p), _fenceSize(p), %s); %s", parts[1], operands, answer)), native)
		f.insert(f.syntax.FileEnd, strings.ReplaceAll(wrapper, "T", strings.ToLower(parts[2])))
	}
}
