package x86_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

var (
	encodedLine = regexp.MustCompile(`(?m)^\t(\S.*?)\s+// ([0-9a-f]+)$`)
	number      = regexp.MustCompile(`-?\b(0x[0-9a-f]+|\d+)\b`)
	// spellings are pairs that the assembler takes alike.
	spellings = strings.NewReplacer(" 0(", "(", " ", "", "PSHUFL ", "PSHUFD", "PSLLO", "PSLLDQ", "PSRLO", "PSRLDQ", "SAL", "SHL")
	// oddities have names that say less than the ones printed here.
	oddities = regexp.MustCompile(`^(//|MOV[SZ]WW|MOVQOZX|MOVQ X\d+, M|PUSHQ \$|SYSENTER64|UD1)`)
	// vectors must all decode, but for those of the Xeon Phi.
	vectors, xeonPhi = regexp.MustCompile(`^K|\b[XYZ]\d`), regexp.MustCompile(`^V(4F|P4|(GATHER|SCATTER)PF)`)
)

// canonical writes numbers in one way. The assembler takes an immediate signed or unsigned.
func canonical(text string) string {
	mnemonic, _, _ := strings.Cut(text, " ")
	return spellings.Replace(number.ReplaceAllStringFunc(text, func(s string) string {
		n, _ := strconv.ParseInt(s, 0, 64)
		switch mnemonic[len(mnemonic)-1] {
		case 'W':
			n = int64(int16(n))
		case 'L':
			n = int64(int32(n))
		}
		return fmt.Sprint(n)
	}))
}

// The Go assembler's own tests pair each instruction with its encoding.
func TestGoSyntaxIsWhatTheAssemblerReads(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every encoding that Go's assembler tests; run without -short")
	}
	asmtest.SkipIfInstrumented(t) // too slow there, and nothing here is concurrent
	t.Parallel()
	root, _ := exec.Command("go", "env", "GOROOT").Output()
	dir := filepath.Join(strings.TrimSpace(string(root)), "src/cmd/asm/internal/asm/testdata")
	files, _ := filepath.Glob(filepath.Join(dir, "avx512enc", "*.s"))
	if len(files) == 0 {
		t.Skipf("this Go installation has no %s", dir)
	}
	agreed := 0
	for _, file := range append(files, filepath.Join(dir, "amd64enc.s")) {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range encodedLine.FindAllStringSubmatch(string(data), -1) {
			want := m[1]
			code, _ := hex.DecodeString(m[2])
			in, _ := x86.Decode(code, 0)
			switch got := in.Format(x86.Go, nil); {
			case oddities.MatchString(want), in.Op == "" && (!vectors.MatchString(want) || xeonPhi.MatchString(want)):
			case strings.HasPrefix(want, "MOVQ $") && code[0]&0xf8 != 0x48: // without REX.W: Go 1.27 shortens it to MOVL
			case canonical(got) == canonical(want):
				agreed++
			default:
				t.Errorf("%x: %s, want %s", code, got, want)
			}
		}
	}
	if agreed < 19000 {
		t.Errorf("agreed on only %d instructions", agreed)
	}
}
