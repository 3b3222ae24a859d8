package program

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const sb = `X86_64 SB
"Two stores"
Generator=diy7 (version 7)
{ uint64_t x; y=0; 1:rbx=5; }
 P0            | P1            ;
 movq $1,(x)   | movq %rbx,(y) ;
 movq (y),%rax | movq (x),%rax ;
exists (0:rax=0 /\ 1:rax=0)
`

// oneThread returns a test whose instructions start on line 4.
func oneThread(arch string, instructions ...string) string {
	return arch + " T\n{}\nP0;\n" + strings.Join(instructions, ";\n") + ";\nexists x=0"
}

func brief(t *testing.T, text string) string {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return strings.ToLower(fmt.Sprint(p.Name, p.Code(), p.Initial(), p.Condition.Quantifier, p.Condition.Proposition, p.Unused))
}

func TestSpellingsOfOneTest(t *testing.T) {
	const want = `sb[[movq $1,(x) movq (y),%rax] [movq %rbx,(y) movq (x),%rax]] [1:rbx=5]exists(0:rax=0 /\ 1:rax=0)[]`
	for _, text := range []string{
		sb, strings.ToUpper(sb), strings.ToLower(sb), "\n\n" + strings.TrimSpace(sb),
		strings.ReplaceAll(sb, "\n", "\r\n"), strings.ReplaceAll(sb, "\n", "\r"),
		strings.ReplaceAll(sb, " ", "\t"), strings.ReplaceAll(sb, " ", "\u00a0"),
		strings.NewReplacer(",", " , ", "(", "( ", "=", " = ").Replace(sb),
		strings.ReplaceAll(sb, "\n", " (* a | b ; (* nested *) *)\n"), strings.ReplaceAll(sb, "\n", " // a | b ;\n"),
		strings.ReplaceAll(sb, "$1", "$0x1"), strings.ReplaceAll(sb, "0:rax", "P0:%rax"),
	} {
		if got := brief(t, text); got != want {
			t.Errorf("got %s from\n%s", got, text)
		}
	}
}

func TestBothSyntaxesGiveOneInstruction(t *testing.T) {
	for intel, att := range map[string]string{
		"MOV [x],$1": "movl $1,(x)", "MOV EAX,[x]": "movl (x),%eax", "MOV [x],EBX": "movl %ebx,(x)",
		"XCHG EAX,[x]": "xchgl %eax,(x)", "LOCK ADD [x],$2": "lock; addl $2,(x)", "LOCK INC [x]": "lock incl (x)",
		"INC [x]": "incl (x)", "LOCK CMPXCHG [x],EBX": "lock cmpxchgl %ebx,(x)", "LOCK; CMPXCHG [x],EBX": "lock cmpxchgl (x),%ebx",
	} {
		var got [2]Instruction
		for i, text := range []string{oneThread("X86", "MOV [x],$0", intel), oneThread("X86_64", "movl $0,(x)", att)} {
			p, err := Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			got[i] = p.Threads[0][1]
			got[i].Text = ""
		}
		if got[0] != got[1] {
			t.Errorf("%s is %+v, and %s is %+v", intel, got[0], att, got[1])
		}
	}
}

func TestPropositions(t *testing.T) {
	for proposition, want := range map[string]string{ // for x=0 y=0, x=0 y=1, x=1 y=0 and x=1 y=1
		`x=1 /\ y=1`: "...T", `x=1 \/ y=1`: ".TTT", `x=1 => y=1`: "TT.T", `not x=1 /\ y=1`: ".T..", `~(x=1 /\ y=1)`: "TTT.",
		`x=1 /\ y=1 => y=0`: "..T.", // herd7's grammar binds => tighter than /\
		`y=1 \/ x=1 /\ y=0`: ".TTT", `(y=1 \/ x=1) /\ y=0`: "..T.", `x!=[y]`: ".TT.", `y=1 /\ true \/ false /\ x=0`: ".T.T",
	} {
		p, err := Parse("X86 T {x;y} P0; exists " + proposition)
		if err != nil {
			t.Fatal(err)
		}
		for i := range uint64(4) {
			if got := p.Condition.Holds(State{i >> 1, i & 1}); got != (want[i] == 'T') {
				t.Errorf("%s is %v for x=%d y=%d", proposition, got, i>>1, i&1)
			}
		}
	}
}

func TestOlderConditions(t *testing.T) {
	for condition, want := range map[string]Quantifier{
		"(x=1)": Exists, "final (x=1)": Exists, "final x=1; with default: ~exists;": NotExists,
		"final (x=1)\nwith\ntso: forall;\ndefault: exists": ForAll, "final (x=1) with sc: ~exists": Exists,
	} {
		if p, err := Parse("X86 T {} P0; MOV [x],$1; " + condition); err != nil || p.Condition.Quantifier != want {
			t.Errorf("%s: got %+v, %v", condition, p, err)
		}
	}
}

func TestRefusalsNameTheLineAndTheReason(t *testing.T) {
	att := func(instructions ...string) string { return oneThread("X86_64", instructions...) }
	for text, want := range map[string]string{
		"":                                       "line 1: a test starts with X86",
		"AArch64 SB":                             "no other architecture",
		att("jmp out"):                           `"jmp" is not covered, since a test cannot branch`,
		att("syscall"):                           `line 4: the instruction "syscall" is not covered`,
		att("L0: mfence"):                        "line 4: the label",
		att("movq $1,(%rax)"):                    "line 4: expected a cell's name",
		att("movq $1,8(x)"):                      "line 4: a test cannot compute an address",
		att("movq $1,(4096)"):                    "line 4: expected a cell's name",
		att("movq $1,%rsp"):                      "stack pointer",
		att("cmpq $1,(x)"):                       "fencebench check",
		att("lock incq %rax"):                    "cannot have the LOCK prefix",
		att("addq $0x100000000,%rax"):            "move it to a register first",
		att("lock movq $1,(x)"):                  "cannot have the LOCK prefix",
		att("movq (x),(y)"):                      "x86 has no instruction",
		att("movq $1,(x)", "movl (x),%eax"):      "line 5: movl (x),%eax uses 32 bits of x",
		att("movb $300,(x)"):                     "does not fit in 8 bits",
		att("movq $0x100000000,(x)"):             "move it to a register first",
		att("mov eax,[x]"):                       "puts the destination last",
		att("movq $1,(x)", "movq $1,(X)"):        "differ only in letter case",
		strings.Replace(sb, "y=0", "y=x", 1):     "line 4: expected a number",
		strings.Replace(sb, "1:rax", "2:rax", 1): "line 8: 2:rax belongs to no thread",
		strings.Replace(sb, "(x)   |", "(x)", 1): "line 6: expected |",
		sb + sb:                                  "line 9: found",
		sb + "(*":                                "line 9: the comment that starts here never ends",

		"X86 T {} P0|P1|P2|P3|P4|P5|P6|P7|P8;":                     "limit of 8 threads",
		att(strings.Repeat("mfence;", MaxInstructions) + "mfence"): "limit of 32 instructions",
		sb + strings.Repeat(" ", MaxBytes):                         "limit of 64 KiB",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q for\n%.200s", err, want, text)
		}
	}
}

// FuzzParse checks that a refusal has a line, and that a program names only its own thread's registers and its own cells.
func FuzzParse(f *testing.F) {
	f.Add(sb)
	f.Add(oneThread("X86", "MOV [x],$-1", "XCHG [x],EAX", "MFENCE", "LOCK XADD [x],EBX"))
	f.Add("X86_64 T {int x=1; 0:cl=2} P0|P1; lock cmpxchgl %ebx,(x)|; locations [x; 1:rax] forall (not (x=1 => 0:eax!=0:ebx))")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); len(text) <= MaxBytes && (!ok || fault.Line < 1) {
				t.Fatalf("refused with no line: %v", err)
			}
			return
		}
		p.Condition.Holds(make(State, len(p.Observed)))
		for thread, code := range p.Threads {
			for _, in := range code {
				for _, o := range []Operand{in.Dst, in.Src, in.Accumulator} {
					if o.Kind != Cell && o.Kind != Register {
						continue
					}
					v := p.Variables[o.Index]
					if o.Kind == Cell && v.Thread != Memory || o.Kind == Register && (v.Thread != thread || v.Register == stackPointer) || in.Size == 0 {
						t.Fatalf("%s in P%d uses %+v", in.Text, thread, v)
					}
				}
			}
		}
	})
}
