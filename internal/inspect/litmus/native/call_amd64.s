//go:build unix && gc && !purego

#include "textflag.h"

// The code may change any register but SP. Go expects only BP to be kept, and the assembler
// saves that for a function with a frame.

// func call(code *byte, trial *Line)
TEXT ·call(SB), NOSPLIT, $8-16
	MOVQ code+0(FP), AX
	MOVQ trial+8(FP), DI
	CALL AX
	RET
