package disassembly_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/report/disassembly"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func stored(t *testing.T) *perfasm.Analysis {
	decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile("testdata/analysis.json"))))
	decoder.DisallowUnknownFields()
	var a perfasm.Analysis
	if err := decoder.Decode(&a); err != nil {
		t.Fatal(err)
	}
	return &a
}

// Evidence files hold analyses like this one, so it must always read and render.
func TestAStoredAnalysisRenders(t *testing.T) {
	a := stored(t)
	got := disassembly.Document(a, "").Text(false) + "\n" + brief(a)
	if want := string(must(os.ReadFile("testdata/analysis.txt"))); got != strings.ReplaceAll(want, "\r", "") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func longRegion(name string, hot ...int) perfasm.Region {
	r := perfasm.Region{Function: name, Goroutines: []string{name}, Instructions: make([]perfasm.Instruction, 500)}
	for i := range r.Instructions {
		r.Instructions[i] = perfasm.Instruction{Address: perfasm.Address(0x1000 + i), Text: fmt.Sprintf("%s%d.", name, i)}
	}
	for _, i := range hot {
		r.Instructions[i].Share = perfasm.Share{Samples: 10, Percent: 10}
	}
	return r
}

func brief(a *perfasm.Analysis) string {
	return disassembly.Brief(a, disassembly.Cost{PerOp: 20, Unit: "cycles"}).Markdown()
}

func TestBriefKeepsTheHotInstructions(t *testing.T) {
	got := brief(&perfasm.Analysis{Regions: []perfasm.Region{longRegion("put", 100, 400)}})
	for _, want := range []string{"put99.", "put100.", "put399.", "put400.", " instructions\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func anyAnalysis(t *rapid.T) *perfasm.Analysis {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b[2J", "a\nb", "\u202e", "\xff", strings.Repeat("x", 1000)}))
	share := rapid.Custom(func(t *rapid.T) perfasm.Share {
		return perfasm.Share{Samples: rapid.Int64().Draw(t, "samples"), Percent: rapid.Float64().Draw(t, "percent")}
	})
	address := rapid.Map(rapid.Uint64Max(60), func(n uint64) perfasm.Address { return perfasm.Address(n) })
	instruction := rapid.Custom(func(t *rapid.T) perfasm.Instruction {
		s := text.Draw(t, "text")
		return perfasm.Instruction{
			Address: address.Draw(t, "address"), Jump: address.Draw(t, "jump"), Text: s, Share: share.Draw(t, "share"),
			Source: []disasm.Frame{{Function: s, File: s}, {}}[:rapid.IntRange(0, 2).Draw(t, "depth")],
		}
	})
	a := &perfasm.Analysis{GoVersion: text.Draw(t, "version")}
	for range rapid.IntRange(0, 3).Draw(t, "regions") {
		n := rapid.SampledFrom([]int{0, 1, 18, 19, 20, 39, 40, 70}).Draw(t, "length")
		a.Regions = append(a.Regions, perfasm.Region{
			Function: text.Draw(t, "function"), Share: share.Draw(t, "share"), Instructions: rapid.SliceOfN(instruction, n, n).Draw(t, "code"),
		})
	}
	return a
}

func TestBriefIsShortPlainTextWhateverTheFileHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := brief(anyAnalysis(t))
		const aroundTheCode = 6
		if n := strings.Count(text, "\n"); n > 16+aroundTheCode || len(text) > 16*2500 {
			t.Fatalf("%d lines and %d bytes", n, len(text))
		}
		if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("unprintable text: %q", text)
		}
	})
}

func TestPrintedFunctionSharesAddUp(t *testing.T) {
	row := regexp.MustCompile(`(?m)^\| (f\d+|\d+ other functions) \| (\d+)\.(\d\d)% \| (\d+) \|$`)
	rapid.Check(t, func(t *rapid.T) {
		var a perfasm.Analysis
		n := rapid.IntRange(1, 30).Draw(t, "functions")
		for i, samples := range rapid.SliceOfN(rapid.Int64Range(1, 999), n, n).Draw(t, "samples") {
			a.Functions = append(a.Functions, perfasm.Function{Name: fmt.Sprint("f", i), Share: perfasm.Share{Samples: samples}})
			a.Samples += samples
		}
		page, sum := disassembly.Document(&a, "").Markdown(), int64(0)
		for _, m := range row.FindAllStringSubmatch(page, -1) {
			hundredths, samples := must(strconv.ParseInt(m[2]+m[3], 10, 64)), must(strconv.ParseInt(m[4], 10, 64))
			if off := hundredths - 10000*samples/a.Samples; off != 0 && off != 1 {
				t.Fatalf("%s is not rounded to a neighbour", m[0])
			}
			sum += hundredths
		}
		if sum != 10000 || !strings.Contains(page, "| total | 100.00% |") {
			t.Fatalf("the rows add up to %d hundredths:\n%s", sum, page)
		}
	})
}

// The fence has a third of all samples, which is half of its own goroutine's.
func TestThePayingInstructionIsMarkedWithItsCost(t *testing.T) {
	page := string(disassembly.Brief(stored(t), disassembly.Cost{PerOp: 20, Unit: "cycles"}).HTML())
	if marked := regexp.MustCompile(`<mark>[^<]*`).FindAllString(page, -1); len(marked) != 1 || !regexp.MustCompile(`10.0 cycles .*XCHGQ`).MatchString(marked[0]) {
		t.Errorf("the marked lines are %q in\n%s", marked, page)
	}
}

func TestTheFencesOfAnUnrolledLoopAreSummed(t *testing.T) {
	r := perfasm.Region{Function: "p.store"}
	for i, percent := range []float64{0, 20, 40, 20, 20} {
		r.Instructions = append(r.Instructions, perfasm.Instruction{Address: perfasm.Address(i + 1), Text: "XCHGQ", Fence: i < 3, Share: perfasm.Share{Percent: percent}})
	}
	got := brief(&perfasm.Analysis{Subject: "Store", Regions: []perfasm.Region{r}, Warnings: []string{"Too few samples"}})
	for _, want := range []string{"Fences in 3 places together cost 16.0 cycles of the 20.0 cycles", "has 50% of that", "fencebench asm Store"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

// The third fence is in a function that the loop calls.
func TestOneExecutionOfAFenceIsPriced(t *testing.T) {
	a := stored(t)
	a.Goroutines, a.Fences[0].Percent = nil, 60
	a.Fences = append(a.Fences, perfasm.Fence{Share: perfasm.Share{Percent: 30}}, perfasm.Fence{Runtime: true, Share: perfasm.Share{Percent: 5}})
	got := disassembly.Brief(a, disassembly.Cost{PerOp: 20, Unit: "cycles", Fences: 3}).Markdown()
	if !strings.Contains(got, "runs 3 fences, for 18.0 cycles") || !strings.Contains(got, "one execution of a fence costs 6.00 cycles") {
		t.Error(got)
	}
}

func TestAPlainInstructionCanBeContendedAndSleepIsNobodys(t *testing.T) {
	a := stored(t)
	a.NanosPerOp, a.Idle, a.Contended = 20, 0.5, &perfasm.Fence{Text: "INCQ 0(AX)", Contention: 6}
	if got := disassembly.Document(a, "").Markdown(); !strings.Contains(got, "costs 5.00 ns of the 20.0") || !regexp.MustCompile(`INCQ.*probably shared`).MatchString(got) {
		t.Error(got)
	}
}

func TestNothingIsSaidOfFencesWhereNoneMatter(t *testing.T) {
	got := brief(&perfasm.Analysis{AfterFence: perfasm.Share{Samples: 1, Percent: 0.2}, Regions: []perfasm.Region{longRegion("mul", 100, 200)}})
	if strings.Contains(got, "fence") || !strings.Contains(got, "spread over many instructions. The hottest, mul99., costs 2.00 cycles") {
		t.Errorf("got %q", got)
	}
}

func TestAContendedFenceNamesTheLesson(t *testing.T) {
	a := stored(t)
	for contention, want := range map[float64]bool{0: false, 1.3: false, 6: true} {
		a.Fences[0].Contention = contention
		page := disassembly.Document(a, "sharing").Markdown()
		if got := strings.Contains(page, "probably shared") && strings.Contains(page, "fencebench run sharing"); got != want {
			t.Errorf("at a contention of %v:\n%s", contention, page)
		}
	}
}
