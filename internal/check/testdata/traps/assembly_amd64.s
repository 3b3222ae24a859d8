#include "textflag.h"

TEXT ·store(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ v+8(FP), BX
	MOVQ BX, (AX)
	RET

TEXT ·pause(SB), NOSPLIT, $0-0
	PAUSE
	RET
