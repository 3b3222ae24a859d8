//go:build gc && !purego

#include "textflag.h"

// One loop, written by hand, around each way to store. The loop is aligned so that the
// functions differ in nothing but those instructions.

// Registers:
//
//	DI  CELL   the address that every store writes to
//	SI  VALUE  what it writes
//	CX  LEFT   the stores still to make
//	AX  SPARE  a copy of VALUE for XCHG, which overwrites its register with the cell's old value
//	SP         in StoreLockAdd, points at the word that takes the locked addition

#define CELL DI
#define VALUE SI
#define LEFT CX
#define SPARE AX

#define BEGIN \
	TESTQ   LEFT, LEFT \
	JLE     done       \
	PCALIGN $32        \
loop:

#define END \
	DECQ LEFT \
	JNZ  loop \
done:         \
	RET

// func StoreMOV(cell *uint64, v uint64, n int)
TEXT ·StoreMOV(SB), NOSPLIT, $0-24
	MOVQ cell+0(FP), CELL
	MOVQ v+8(FP), VALUE
	MOVQ n+16(FP), LEFT
	BEGIN
	MOVQ VALUE, (CELL)
	END

// func StoreXCHG(cell *uint64, v uint64, n int)
TEXT ·StoreXCHG(SB), NOSPLIT, $0-24
	MOVQ cell+0(FP), CELL
	MOVQ v+8(FP), VALUE
	MOVQ n+16(FP), LEFT
	BEGIN
	MOVQ  VALUE, SPARE
	XCHGQ SPARE, (CELL)
	END

// func StoreLockAdd(cell *uint64, v uint64, n int)
TEXT ·StoreLockAdd(SB), NOSPLIT, $8-24
	MOVQ cell+0(FP), CELL
	MOVQ v+8(FP), VALUE
	MOVQ n+16(FP), LEFT
	BEGIN
	MOVQ VALUE, (CELL)

	// The JVM adds to a word below its stack pointer. Go has no red zone, so this one is in the frame.
	LOCK
	ADDL $0, 0(SP)
	END

// func StoreMFENCE(cell *uint64, v uint64, n int)
TEXT ·StoreMFENCE(SB), NOSPLIT, $0-24
	MOVQ cell+0(FP), CELL
	MOVQ v+8(FP), VALUE
	MOVQ n+16(FP), LEFT
	BEGIN
	MOVQ VALUE, (CELL)
	MFENCE
	END
