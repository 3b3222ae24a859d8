//go:build !purego

#include "textflag.h"

// func Prefetch(p unsafe.Pointer, bytes uintptr)
//
// AX  the next address
// CX  the end
TEXT ·Prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ bytes+8(FP), CX
	ADDQ AX, CX

line:
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX), which the assembler lacks
	ADDQ $64, AX
	CMPQ AX, CX
	JB   line
	RET

// func Expect(p unsafe.Pointer)
TEXT ·Expect(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	PAUSE
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX)
	RET
