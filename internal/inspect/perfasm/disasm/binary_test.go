package disasm

import (
	"debug/buildinfo"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestInvalidBytesHideTheRestOfTheirLine(t *testing.T) {
	// 06 is invalid. Decoding on from the next byte would invent an XCHG.
	code := []byte{0x90, 0x06, 0x48, 0x87, 0x08, 0xc3}
	b := &Binary{image: image{{data: code}}, pclntab: new(pclntab)}
	b.image[0].Vaddr = 0x1000
	f := b.disassemble("f", 0x1000, uint64(len(code)), func(off uint64) []Frame { return []Frame{{Line: int(off+3) / 4}} })
	var got []string
	for _, in := range f.Insts {
		got = append(got, in.Text)
	}
	if want := []string{"NOP", "BYTE $0x06; BYTE $0x48; BYTE $0x87; BYTE $0x08", "RET"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortName(t *testing.T) {
	for name, want := range map[string]string{
		"main.main": "main.main",
		"example.com/a-b/p.(*T[go.shape.*example.com/q.U]).M":               "p.(*T[*q.U]).M",
		"p.F[go.shape.struct { example.com/q.x int }]":                      "p.F[struct { q.x int }]",
		"p.F[go.shape.struct { a [2]int; b []string; c bool }].(*T[int]).M": "p.F[...].(*T[int]).M",
	} {
		if got := ShortName(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOldGoIsRefused(t *testing.T) {
	if err := checkTarget(&buildinfo.BuildInfo{GoVersion: "go1.17.13"}); err == nil || !strings.Contains(err.Error(), "go1.18 or later") {
		t.Errorf("got %v", err)
	}
	for _, v := range []string{"go1.18", "go1.27.3 X:simd", "devel go1.28-abcdef"} {
		if err := checkTarget(&buildinfo.BuildInfo{GoVersion: v}); err != nil {
			t.Errorf("%s: %v", v, err)
		}
	}
}

// self returns a fresh copy of the test binary, which the test may change.
func self(t *testing.T) *Binary {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs linux/amd64")
	}
	b, err := Self()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// In binaries from Go 1.22, the very first name is that of an inlined function.
func TestInliningIsFoundWhenACallNamesTheFirstFunction(t *testing.T) {
	b := self(t)
	want := b.pclntab.funcdata
	for i := range b.pclntab.count {
		if tree, ok := b.pclntab.inlineTree(b.pclntab.record(i)); ok {
			le.PutUint32(tree[b.pclntab.inlineName:], 0)
			break
		}
	}
	if got := findPclntab(b.image).funcdata; got == nil || len(got) != len(want) {
		t.Errorf("found %d bytes of function data, want %d", len(got), len(want))
	}
}

func TestADamagedFunctionTableStillGivesWholeDisassemblies(t *testing.T) {
	b := self(t)
	r := rand.New(rand.NewPCG(1, 1))
	p := b.pclntab
	for _, table := range []table{p.pcs[:len(p.pcs)-len(p.ftab)], p.ftab[8*p.count+8:]} {
		for range len(table) / 100 {
			table[r.IntN(len(table))] = byte(r.Uint32())
		}
	}
	funcs := b.Funcs(regexp.MustCompile(`^strconv\.|^sort\.`))
	for _, f := range funcs {
		next := f.Entry
		for _, in := range f.Insts {
			if _, entry := b.Symbol(in.Addr); in.Addr != next || entry != f.Entry {
				t.Fatalf("%s: an instruction at %#x, want one of its own at %#x", f.Name, in.Addr, next)
			}
			next = in.End()
		}
	}
	if len(funcs) == 0 {
		t.Error("found no function")
	}
	le.PutUint32(p.ftab[8:], 1<<31)
	if findPclntab(b.image) != nil {
		t.Error("a table of functions out of order was accepted")
	}
}
