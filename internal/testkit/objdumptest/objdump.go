// Package objdumptest checks decoded instructions against GNU objdump.
package objdumptest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

// A Line is one instruction as objdump reads it.
type Line struct {
	Size int
	Text string
}

// Invalid reports whether objdump found no instruction.
func (l Line) Invalid() bool {
	return strings.Contains(l.Text, "bad)") || strings.Contains(l.Text, "bad}")
}

// Disassemble runs objdump over code that starts at addr. It skips the test if objdump is absent.
func Disassemble(t testing.TB, code []byte, addr uint64, syntax x86.Syntax) map[uint64]Line {
	t.Helper()
	if out, _ := exec.Command("objdump", "--help").Output(); !bytes.Contains(out, []byte("i386:x86-64")) {
		t.Skip("needs GNU objdump for x86-64; install binutils")
	}
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path, code, 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("objdump", "--disassemble-all", "--disassemble-zeroes", "--target=binary", "--architecture=i386:x86-64",
		"--insn-width=15", "-M", string(syntax), fmt.Sprintf("--adjust-vma=%#x", addr), path).Output()
	if err != nil {
		t.Fatalf("objdump: %v", err)
	}
	lines := make(map[uint64]Line)
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, "\t")
		if at, err := strconv.ParseUint(strings.Trim(fields[0], " :"), 16, 64); err == nil && len(fields) == 3 {
			text, _, _ := strings.Cut(fields[2], "#")
			lines[at] = Line{Size: (len(strings.TrimSpace(fields[1])) + 1) / 3, Text: strings.TrimSpace(text)}
		}
	}
	return lines
}

// Check compares every instruction of funcs, which are in address order, with objdump's
// in AT&T and Intel syntax. It returns how many are shown as bytes.
func Check(t testing.TB, funcs []disasm.Func) (unknown int) {
	t.Helper()
	var code []byte
	start := funcs[0].Entry
	for _, f := range funcs {
		code = append(code, bytes.Repeat([]byte{0x90}, int(f.Entry-start)-len(code))...)
		for _, in := range f.Insts {
			if in.Op == "" { // as NOPs, so that data among the code cannot put objdump out of step
				unknown++
				t.Logf("%s: %s", f.Name, in.Text)
				in.Bytes = bytes.Repeat([]byte{0x90}, len(in.Bytes))
			}
			code = append(code, in.Bytes...)
		}
	}
	for _, syntax := range []x86.Syntax{x86.ATT, x86.Intel} {
		lines := Disassemble(t, code, start, syntax)
		for _, f := range funcs {
			for _, in := range f.Insts {
				if line := lines[in.Addr]; in.Op != "" && !line.Agrees(in.Inst, syntax) {
					t.Errorf("%s: % x is %s, but objdump reads %s", f.Name, in.Bytes, in.Format(syntax, nil), line.Text)
					break
				}
			}
		}
	}
	return unknown
}

// Agrees reports whether in has the line's length and, unless it is unknown, its text.
func (l Line) Agrees(in x86.Inst, syntax x86.Syntax) bool {
	if len(in.Bytes) != l.Size || in.Op == "" {
		return len(in.Bytes) == l.Size
	}
	ours, theirs := squeeze.Replace(in.Format(syntax, nil)), strings.ToLower(l.Text)
	if ours == squeeze.Replace(theirs) {
		return true
	}
	for _, r := range respellings {
		theirs = r.pattern.ReplaceAllString(theirs, r.with)
	}
	theirs = negativeRIP.ReplaceAllStringFunc(theirs, func(s string) string {
		n, _ := strconv.ParseUint(s[len("rip+"):], 0, 64)
		return fmt.Sprintf("rip%#x", int64(n))
	})
	if strings.Contains(theirs, " bcst ") { // objdump's Intel syntax gives the count only where it is in doubt
		theirs = strings.Replace(theirs, " bcst ", " ptr ", 1)
		if !strings.Contains(theirs, "{1to") {
			ours = broadcast.ReplaceAllString(ours, "")
		}
	}
	return ours == squeeze.Replace(theirs)
}

var (
	squeeze     = strings.NewReplacer(" ", "", ",{", "{", ", {", "{")
	broadcast   = regexp.MustCompile(`\{1to\d+\}`)
	negativeRIP = regexp.MustCompile(`rip\+0xf{8}[0-9a-f]{8}`)
)

// respellings remove what objdump says of the encoding and not of the operation.
var respellings = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`\{e?vex\} |(data16 )?\brex(\.[wrxb]+)? `), ""},
	{regexp.MustCompile(`^(data16 |cs )+nop`), "nop"},
	{regexp.MustCompile(`^(data16 )*xchg +%?r?ax,%?r?ax$`), "nop"},
	{regexp.MustCompile(`,%riz,\d|\+riz\*\d`), ""},
	{regexp.MustCompile(`oword`), "xmmword"},
}
