//go:build !purego

#include "textflag.h"

// Registers: CX counts the turns of a loop, and AX holds the product.

#define TIMES4(x) x; x; x; x
#define SQUARE IMULQ AX, AX
#define DOUBLE ADDQ AX, AX
#define STORE MOVQ CX, cell-8(SP)
// NOPL (AX), which takes a slot of the pipeline and no execution unit.
#define NOTHING BYTE $0x0f; BYTE $0x1f; BYTE $0x00
#define SIXTEEN_NOTHINGS TIMES4(NOTHING); TIMES4(NOTHING); TIMES4(NOTHING); TIMES4(NOTHING)

// func multiplyLoop(turns int)
TEXT ·multiplyLoop(SB), NOSPLIT, $0-8
	MOVQ turns+0(FP), CX
	MOVQ CX, AX
	PCALIGN $64
turn:
	TIMES4(SQUARE)
	TIMES4(SQUARE)
	TIMES4(SQUARE)
	TIMES4(SQUARE)
	DECQ CX
	JNZ  turn
	RET

// func addLoop(turns int)
TEXT ·addLoop(SB), NOSPLIT, $0-8
	MOVQ turns+0(FP), CX
	PCALIGN $64
turn:
	TIMES4(DOUBLE)
	TIMES4(DOUBLE)
	TIMES4(DOUBLE)
	TIMES4(DOUBLE)
	DECQ CX
	JNZ  turn
	RET

// func branchLoop(turns int)
// It counts down by a product, because some cores fold a constant away and run several turns a cycle.
TEXT ·branchLoop(SB), NOSPLIT, $0-8
	MOVQ turns+0(FP), CX
	MOVL $1, AX
	SQUARE
	PCALIGN $64
turn:
	SUBQ AX, CX
	JNZ  turn
	RET

// func widthLoop(turns int)
TEXT ·widthLoop(SB), NOSPLIT, $0-8
	MOVQ turns+0(FP), CX
	PCALIGN $64
turn:
	SIXTEEN_NOTHINGS
	SIXTEEN_NOTHINGS
	SIXTEEN_NOTHINGS
	SIXTEEN_NOTHINGS
	SIXTEEN_NOTHINGS
	SIXTEEN_NOTHINGS
	DECQ CX
	JNZ  turn
	RET

// func ticks() int64
TEXT ·ticks(SB), NOSPLIT, $0-8
	LFENCE // earlier instructions finish first
	RDTSC
	LFENCE // later ones wait
	SHLQ $32, DX
	ADDQ DX, AX
	MOVQ AX, ret+0(FP)
	RET

// func cpuid(leaf uint32) (eax, ebx, ecx, edx uint32)
TEXT ·cpuid(SB), NOSPLIT, $0-24
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	MOVL DX, edx+20(FP)
	RET

// func storeLoop(turns int)
TEXT ·storeLoop(SB), NOSPLIT, $8-8
	MOVQ turns+0(FP), CX
	PCALIGN $64
turn:
	TIMES4(STORE)
	TIMES4(STORE)
	DECQ CX
	JNZ  turn
	RET
