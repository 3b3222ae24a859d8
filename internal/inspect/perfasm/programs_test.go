package perfasm_test

import (
	"bytes"
	"compress/gzip"
	"debug/elf"
	"flag"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/report/disassembly"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/internal/testkit/objdumptest"
)

// needsPrograms marks a test that builds and runs other programs.
func needsPrograms(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds programs; run without -short")
	}
	asmtest.Binary(t)
	t.Parallel()
}

func command(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type program struct{ binary, cpu, heap string }

func spin(t *testing.T, flags ...string) program {
	t.Helper()
	dir := t.TempDir()
	p := program{filepath.Join(dir, "spin"), filepath.Join(dir, "cpu.pprof"), filepath.Join(dir, "heap.pprof")}
	command(t, "go", slices.Concat([]string{"build", "-buildvcs=false", "-o", p.binary}, flags, []string{"./testdata/spin"})...)
	command(t, p.binary, p.cpu, p.heap)
	return p
}

func analyse(binary, profile string) (*perfasm.Analysis, error) {
	p, err := perfasm.ReadProfile(bytes.NewReader(must(os.ReadFile(profile))), filepath.Base(profile))
	if err != nil {
		return nil, err
	}
	b, err := disasm.Open(binary)
	if err != nil {
		return nil, err
	}
	return perfasm.Analyse(b, p, perfasm.Options{Threshold: perfasm.DefaultThreshold})
}

func TestEveryKindOfBinary(t *testing.T) {
	needsPrograms(t)
	for name, flags := range map[string][]string{
		"stripped":         {"-ldflags=-s -w"},
		"PIE, no build ID": {"-buildmode=pie", "-ldflags=-B none"},
		"cgo":              {"-tags=withc"},
		"cgo PIE stripped": {"-tags=withc", "-buildmode=pie", "-ldflags=-s -w"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if strings.HasPrefix(name, "cgo") && command(t, "go", "env", "CGO_ENABLED") != "1\n" {
				t.Skip("needs cgo and a C compiler")
			}
			p := spin(t, flags...)
			a, err := analyse(p.binary, p.cpu)
			if err != nil {
				t.Fatal(err)
			}
			text := disassembly.Document(a, "").Text(false)
			chain := regexp.MustCompile(`(?s)atomic\.\(\*Uint64\)\.Store\n[^\n]* in main\.go:16 main\.publish\n[^\n]* in main\.go:21\n`)
			if a.Regions[0].Function != "main.spin" || !strings.Contains(text, "XCHGQ") || !chain.MatchString(text) {
				t.Errorf("want main.spin's XCHG and its inlining chain:\n%s", text)
			}
			if name == "cgo" {
				checkC(t, p.binary)
			}
		})
	}
}

// checkC checks that the symbol table names variables, C functions and their calls into libc.
func checkC(t *testing.T, path string) {
	f, b := must(elf.Open(path)), must(disasm.Open(path))
	defer f.Close()
	if code := b.Funcs(regexp.MustCompile(`^main\.spin$`))[0].Insts; !strings.Contains(code.String(), "main.cell(SB)") {
		t.Errorf("want main.cell by name:\n%s", code)
	}
	symbols := must(f.Symbols())
	inC := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "in_c" })]
	if code, _ := b.FuncAt(inC.Value); !strings.Contains(code.Insts.String(), "CALL getpid@plt(SB)") {
		t.Errorf("want getpid by name:\n%s", code.Insts)
	}
}

func TestRefusals(t *testing.T) {
	needsPrograms(t)
	p, self := spin(t), must(os.Executable())
	binary, cpu := must(os.ReadFile(p.binary)), must(os.ReadFile(p.cpu))
	file := func(data []byte) string {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	edited := func(edit func(*profile.Profile)) string {
		parsed := must(profile.ParseData(cpu))
		edit(parsed)
		var out bytes.Buffer
		if err := parsed.Write(&out); err != nil {
			t.Fatal(err)
		}
		return file(out.Bytes())
	}
	unzipped := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(cpu)))))
	withoutID := edited(func(p *profile.Profile) { p.Mapping[0].BuildID = "" })
	arm := slices.Clone(binary)
	arm[18] = byte(elf.EM_AARCH64)

	for _, tc := range []struct{ name, binary, profile, want string }{
		{"another binary", self, p.cpu, "comes from another binary"},
		{"another binary, without a build ID", self, withoutID, "comes from another binary"},
		{"heap profile", p.binary, p.heap, "heap.pprof is a heap profile, not a CPU profile"},
		{"truncated profile", p.binary, file(cpu[:len(cpu)/2]), "file is truncated"},
		{"truncated in the checksum", p.binary, file(cpu[:len(cpu)-1]), "file is truncated"},
		{"truncated after unzipping", p.binary, file(unzipped[:len(unzipped)/2]), "file is truncated"},
		{"empty profile", p.binary, file(nil), "file is empty"},
		{"text", p.binary, file([]byte("hello\n")), "not a pprof profile"},
		{"trace", p.binary, file([]byte("go 1.26 trace\x00\x00\x00")), "execution trace"},
		{"swapped", p.cpu, p.binary, "swapped"},
		{"no samples", p.binary, edited(func(p *profile.Profile) { p.Sample = nil }), "no samples"},
		{"difference", p.binary, edited(func(p *profile.Profile) { p.Scale(-1) }), "difference between profiles"},
		{"absurd count", p.binary, edited(func(p *profile.Profile) { p.Sample[0].Value[0] = math.MaxInt64 }), "damaged"},
		{"no addresses", p.binary, edited(func(p *profile.Profile) { _ = p.Aggregate(true, true, true, true, true, false) }), "addresses removed"},
		{"truncated binary", file(binary[:len(binary)/2]), p.cpu, "file is truncated"},
		{"binary short of its last byte", file(binary[:len(binary)-1]), p.cpu, "file is truncated"},
		{"binary cut in its header", file(binary[:20]), p.cpu, "file is truncated"},
		{"C binary", must(exec.LookPath("sh")), p.cpu, "is not a Go binary"},
		{"script", file([]byte("#!/bin/sh\n")), p.cpu, "file is not a Go binary"},
		{"directory", t.TempDir(), p.cpu, "not a regular file"},
		{"missing", "nowhere", p.cpu, "check the path"},
		{"another machine", file(arm), p.cpu, "only linux/amd64"},
		{"another system", file(bytes.ReplaceAll(binary, []byte("GOOS=linux"), []byte("GOOS=plan9"))), p.cpu, "for plan9/amd64"},
	} {
		if _, err := analyse(tc.binary, tc.profile); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", tc.name, err, tc.want)
		}
	}
	want := brief(must(analyse(p.binary, p.cpu)))
	for _, same := range []string{withoutID, file(unzipped)} {
		if got := brief(must(analyse(p.binary, same))); got != want {
			t.Errorf("the same profile, saved in another way, gave\n%s\nwant\n%s", got, want)
		}
	}
}

func TestSharesAreThoseOfPprof(t *testing.T) {
	needsPrograms(t)
	binary, cpu := filepath.Join(t.TempDir(), "sort.test"), filepath.Join(t.TempDir(), "cpu.pprof")
	command(t, "go", "test", "-c", "-o", binary, "sort")
	command(t, binary, "-test.run=^$", "-test.bench=^Benchmark(SortString1K|StableInt1K|SortSlicesInts)$", "-test.benchtime=150ms", "-test.cpuprofile="+cpu)
	a := must(analyse(binary, cpu))

	top := command(t, "go", "tool", "pprof", "-top", "-nodefraction=0", `-hide=^runtime\.asyncPreempt$`, binary, cpu)
	want := make(map[string]float64)
	for _, m := range regexp.MustCompile(`(?m)^ *\S+ +([\d.]+)% +\S+% +\S+ +\S+% +(.*?)(?: \((?:partial-)?inline\))?$`).FindAllStringSubmatch(top, -1) {
		if share := must(strconv.ParseFloat(m[1], 64)); share > 0 {
			want[m[2]] += share
		}
	}
	if len(want) < 3 || len(want) != len(a.Functions) {
		t.Errorf("%d functions, and pprof has %d:\n%s", len(a.Functions), len(want), top)
	}
	for _, f := range a.Functions {
		if math.Abs(f.Percent-want[f.Name]) > 0.0051 {
			t.Errorf("%s has %.2f%%, and in pprof %.2f%%", f.Name, f.Percent, want[f.Name])
		}
	}

	// The runtime wrote the profile's inlining chains, so they check those read from the binary.
	b, inlined := must(disasm.Open(binary)), 0
	for _, l := range must(profile.ParseData(must(os.ReadFile(cpu)))).Location {
		source := b.SourceAt(l.Address)
		for _, line := range l.Line {
			frame := disasm.Frame{Function: line.Function.Name, File: line.Function.Filename, Line: int(line.Line)}
			i := slices.Index(source, frame)
			if i < 0 {
				t.Errorf("%#x: the chain %v lacks %v", l.Address, b.SourceAt(l.Address), frame)
			}
			source = source[i+1:]
		}
		inlined += len(l.Line) - 1
	}
	if inlined == 0 {
		t.Error("the profile has no inlined call to check")
	}
}

func TestKernelsAgreeWithObjdump(t *testing.T) {
	needsPrograms(t)
	const pkg = "github.com/fencebench/fencebench/asm"
	binary := filepath.Join(t.TempDir(), "asm.test")
	command(t, "go", "test", "-c", "-o", binary, pkg)
	kernels := must(disasm.Open(binary)).Funcs(regexp.MustCompile("^" + regexp.QuoteMeta(pkg+".")))
	if unknown := objdumptest.Check(t, kernels); unknown > 0 {
		t.Errorf("%d instructions are shown as bytes", unknown)
	}
	declared := 0
	for _, file := range must(filepath.Glob("../../../asm/*_amd64.s")) {
		for _, m := range regexp.MustCompile(`(?m)^TEXT ·(\w+)`).FindAllSubmatch(must(os.ReadFile(file)), -1) {
			declared++
			if !slices.ContainsFunc(kernels, func(f disasm.Func) bool { return f.Name == pkg+"."+string(m[1]) }) {
				t.Errorf("%s went unchecked, because package asm's tests do not use it", m[1])
			}
		}
	}
	if declared == 0 {
		t.Error("found no kernel")
	}
}

var wholeBinary = flag.String("binary", "", "check this Go binary against objdump, instead of a small one")

func TestAWholeBinaryAgreesWithObjdump(t *testing.T) {
	needsPrograms(t)
	asmtest.SkipIfInstrumented(t) // too slow there
	path := *wholeBinary
	if path == "" {
		path = spin(t).binary
	}
	funcs := must(disasm.Open(path)).Funcs(regexp.MustCompile(""))
	total := 0
	for _, f := range funcs {
		total += len(f.Insts)
	}
	unknown := objdumptest.Check(t, funcs)
	t.Logf("%d instructions, of which %d are shown as bytes", total, unknown)
	if total < 100_000 || unknown > total/10_000 {
		t.Error("too few instructions were decoded")
	}
}
