package perfasm

import (
	"cmp"
	"encoding/hex"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/x86"
)

const (
	// A region reaches margin instructions either side of a sample,
	// and takes in the whole of a loop of up to maxLoop.
	margin  = 4
	maxLoop = 160
)

// A sampledFunc is a function with, for each instruction, its samples by goroutine.
type sampledFunc struct {
	disasm.Func
	hits       []tally
	afterFence []int64 // the samples that follow each fence
}

func sampledFuncs(b *disasm.Binary, hits map[uint64]tally) []*sampledFunc {
	var funcs []*sampledFunc
	var f *sampledFunc
	for _, addr := range slices.Sorted(maps.Keys(hits)) {
		if _, entry := b.Symbol(addr); f == nil || f.Entry != entry {
			code, ok := b.FuncAt(addr)
			if !ok || len(code.Insts) == 0 {
				continue
			}
			markWrappedFences(b, code.Insts)
			f = &sampledFunc{code, make([]tally, len(code.Insts)), make([]int64, len(code.Insts))}
			funcs = append(funcs, f)
		}
		// The runtime leaves out wrappers and the vDSO, and gives an address inside the call to them.
		i, exact := f.Insts.Index(addr)
		if !exact {
			i--
		}
		if i < 0 || addr >= f.Insts[i].End() {
			continue
		}
		if f.hits[i] == nil {
			f.hits[i] = tally{}
		}
		f.hits[i].add(hits[addr])
		switch {
		case exact && i > 0 && f.Insts[i-1].Fence && f.Insts[i-1].Call == "":
			f.afterFence[i-1] += hits[addr].total()
		case !exact && f.Insts[i].Fence && f.Insts[i].Call != "":
			f.afterFence[i] += hits[addr].total()
		}
	}
	for _, f := range funcs {
		f.doubtSkippedFences()
	}
	return funcs
}

// doubtSkippedFences takes back the samples of a fence that a jump can skip, unless they stand out as a fence's do.
// The instruction after it has samples of its own, even if the fence never runs.
func (f *sampledFunc) doubtSkippedFences() {
	var usual int64
	for i, hits := range f.hits {
		if i == 0 || !f.Insts[i-1].Fence {
			usual = max(usual, hits.total())
		}
	}
	// Twice the others' most, and three standard deviations of a count above that, or a few samples would stand out by chance.
	standsOut := 2*usual + int64(3*math.Sqrt(float64(2*usual+4)))
	for i, in := range f.Insts {
		if to, ok := f.Insts.Index(in.Jump); ok && to > i && f.Insts[to-1].Call == "" && f.afterFence[to-1] <= standsOut {
			f.afterFence[to-1] = 0
		}
	}
}

// markWrappedFences counts as fences the calls to wrappers such as atomic.StoreUintptr, which is
// an XCHG and a RET. Every atomic store of a pointer goes through one, and a profile never shows it.
func markWrappedFences(b *disasm.Binary, code disasm.Insts) {
	for i, in := range code {
		if strings.HasPrefix(in.Call, "sync/atomic.") && strings.HasSuffix(in.Call, "Uintptr") {
			callee, _ := b.FuncAt(in.Target)
			code[i].Fence = len(callee.Insts.Fences()) > 0
		}
	}
}

// A span is the instructions of a function from first to last, with their samples.
type span struct {
	f           *sampledFunc
	first, last int
	hits        tally
	samples     int64
}

// spans groups the function's samples.
func (f *sampledFunc) spans() []span {
	inLoops := f.InLoops()
	var each []span
	for i, hits := range f.hits {
		if hits != nil {
			first, last := f.loopAround(i, inLoops)
			each = append(each, span{f, max(0, min(first, i-margin)), min(len(f.Insts)-1, max(last, i+margin)), maps.Clone(hits), hits.total()})
		}
	}
	slices.SortFunc(each, func(a, b span) int { return a.first - b.first })
	var merged []span
	for _, s := range each {
		if n := len(merged) - 1; n >= 0 && s.first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, s.last)
			merged[n].hits.add(s.hits)
			merged[n].samples += s.samples
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// loopAround returns the ends of the shortest backward jump over instruction i, or else i twice.
func (f *sampledFunc) loopAround(i int, inLoops disasm.Insts) (first, last int) {
	first, last = i, i
	if _, ok := inLoops.Index(f.Insts[i].Addr); !ok {
		return first, last
	}
	shortest := maxLoop
	for j := i; j < min(len(f.Insts), i+shortest); j++ {
		to, isJump := f.Insts.Index(f.Insts[j].Jump)
		if _, loops := inLoops.Index(f.Insts[j].Addr); isJump && loops && to <= i && j-to < shortest {
			first, last, shortest = to, j, j-to
		}
	}
	return first, last
}

var inRuntime = regexp.MustCompile(`^(internal/)?runtime[./]`)

// OwnFences returns the two hottest fences outside the runtime, unless a stray sample put them there.
// Where allocation dominates, they would otherwise fall under the threshold.
func (a *Analysis) OwnFences() []Fence {
	own := slices.DeleteFunc(slices.Clone(a.Fences), func(f Fence) bool { return f.Runtime || f.Samples < 2 || f.Percent < 0.1 })
	return own[:min(2, len(own))]
}

// addCode fills in the fences and the regions.
func (a *Analysis) addCode(b *disasm.Binary, funcs []*sampledFunc) {
	var spans []span
	for _, f := range funcs {
		spans = append(spans, f.spans()...)
		for i, n := range f.afterFence {
			if in := f.Insts[i]; n > 0 {
				a.Fences = append(a.Fences, Fence{
					Address: Address(in.Addr), Text: b.Format(in, a.Syntax), Source: withoutDirs(in.Source), Runtime: inRuntime.MatchString(f.Name), Share: a.share(n),
				})
				a.AfterFence = a.share(a.AfterFence.Samples + n)
			}
		}
	}
	slices.SortStableFunc(a.Fences, func(x, y Fence) int { return hotterFirst(x.Share, y.Share) })
	slices.SortStableFunc(spans, func(x, y span) int { return cmp.Compare(y.samples, x.samples) })

	a.Regions = []Region{}
	if len(spans) == 0 {
		return
	}
	needed := map[int]bool{0: true}
	for _, g := range a.Goroutines {
		hottest := 0
		for i, s := range spans {
			if s.hits[g.Name] > spans[hottest].hits[g.Name] {
				hottest = i
			}
		}
		needed[hottest] = true
	}
	for _, fence := range a.OwnFences() {
		needed[slices.IndexFunc(spans, func(s span) bool {
			return s.f.Insts[s.first].Addr <= uint64(fence.Address) && uint64(fence.Address) <= s.f.Insts[s.last].Addr
		})] = true
	}
	for i, s := range spans {
		if needed[i] || a.share(s.samples).Percent >= a.Threshold {
			a.Regions = append(a.Regions, a.region(b, s))
		}
	}
}

func (a *Analysis) region(b *disasm.Binary, s span) Region {
	r := Region{Function: s.f.Name, Share: a.share(s.samples)}
	for _, g := range a.Goroutines {
		if 100*s.hits[g.Name] >= BusyPercent*s.samples {
			r.Goroutines = append(r.Goroutines, g.Name)
		}
	}
	for i := s.first; i <= s.last; i++ {
		in := s.f.Insts[i]
		r.Instructions = append(r.Instructions, Instruction{
			Address: Address(in.Addr), Bytes: hex.EncodeToString(in.Bytes), Text: b.Format(in, a.Syntax),
			Share: a.share(s.f.hits[i].total()), Fence: in.Fence, Jump: Address(in.Jump), Call: in.Call, Source: withoutDirs(in.Source),
			Memory: in.Op != "LEA" && in.Op != "NOP" && strings.Contains(b.Format(in, x86.Intel), "["),
		})
	}
	return r
}

// withoutDirs keeps the builder's directories out of files that people share.
// A function's name holds its package.
func withoutDirs(frames []disasm.Frame) []disasm.Frame {
	frames = slices.Clone(frames)
	for i := range frames {
		frames[i].File = path.Base(frames[i].File)
	}
	return frames
}
