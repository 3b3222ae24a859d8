package instrument

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// assemble changes the assembler's arguments to instrumented files.
func assemble(args []string) error {
	path := flagValue(args, "-p")
	// The assembler has no flag that says whether a package is the standard library's. It runs in the package's folder.
	dir, err := os.Getwd()
	if path != "sync/atomic" && strings.HasPrefix(dir, filepath.Join(os.Getenv("GOROOT"), "src")+"/") {
		return err
	}
	for i, arg := range args {
		if !strings.HasSuffix(arg, ".s") {
			continue
		}
		text, err := os.ReadFile(arg)
		if err != nil {
			return err
		}
		changed := atomicText.ReplaceAllString(string(text), "TEXT ·_fenceNative$1(")
		if path != "sync/atomic" {
			changed = markAssembly(filepath.Base(arg), string(text))
		}
		if args[i], err = save(filepath.Dir(flagValue(args, "-o")), arg, []byte(changed)); err != nil {
			return err
		}
	}
	return nil
}

var (
	comment  = regexp.MustCompile(`(?s:/\*.*?\*/)|//.*`)
	function = regexp.MustCompile(`\bTEXT\s+([^\s(]*)\(SB\)[^;\\\n]*`)
	// harmless matches what looks like a use of memory and is none: a prefetch, also spelt in bytes,
	// the function's own frame and constants, and a jump to a system call, which the model sees.
	harmless = regexp.MustCompile(`(?i)\b(PREFETCH\w*|LEA[LQ])\s[^;\n]*|BYTE \$0x0f; BYTE \$0x0d; BYTE \$0x0[0-9a-f]|` +
		`\((FP|SP)\)|<>[^(\n]*\(SB\)|JMP\s+syscall·\w+\(SB\)|#include "(textflag|funcdata|go_asm)\.h"`)
	unseen = regexp.MustCompile(`\(\w+(\*\d)?\)|#include|\b(BYTE|WORD|LONG|QUAD|CALL|SYSCALL|REPN?E?|[LMS]FENCE|` +
		`RDTSCP?|RDRAND.|RDSEED.|RDPID|(MOV|STO|LOD|CMP|SCA)S[BWLQ])\b`)
)

// markAssembly makes each function that may touch memory, or read a clock, write its name where the
// engine looks after every step. What stands before the first function, such as macros, counts for all.
func markAssembly(name, text string) string {
	text = comment.ReplaceAllStringFunc(text, func(c string) string { return strings.Repeat("\n", strings.Count(c, "\n")) })
	suspect := func(code string) bool { return unseen.MatchString(harmless.ReplaceAllString(code, "")) }
	heads := function.FindAllStringSubmatchIndex(text, -1)
	if heads == nil {
		return text
	}
	all := suspect(text[:heads[0][0]])
	var out strings.Builder
	from, line := 0, 1
	for i, head := range heads {
		end := len(text)
		if i+1 < len(heads) {
			end = heads[i+1][0]
		}
		out.WriteString(text[from:head[1]])
		line += strings.Count(text[from:head[1]], "\n")
		from = head[1]
		body := text[from:end]
		if all || suspect(body) {
			var label [64]byte
			copy(label[:len(label)-1], fmt.Sprintf("%s:%d %s", name, line, strings.TrimPrefix(text[head[2]:head[3]], "·")))
			for at := 0; at < len(label); at += 4 {
				fmt.Fprintf(&out, "; MOVL $%d, runtime·_fenceAssembly+%d(SB)", binary.LittleEndian.Uint32(label[at:]), at)
			}
			all = all || strings.Contains(body, "#define")
		}
	}
	return out.String() + text[from:]
}
