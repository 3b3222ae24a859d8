//go:build blis

package main

/*
#cgo pkg-config: blis
#include <blis.h>

// The loop is on this side, so that the cost of a cgo call is not charged to BLIS.
// It calls BLIS's own interface, which the BLAS one wraps.
static void blis_passes(long count, dim_t n, double alpha, double *x, double *y) {
	while (count-- > 0) bli_daxpyv(BLIS_NO_CONJUGATE, n, &alpha, x, 1, y, 1);
}
*/
import "C"

import "github.com/fencebench/fencebench/bench/internal/arena"

const withoutBLIS = ""

func blisPasses(n int, x, y []float64) {
	C.blis_passes(C.long(n), C.dim_t(len(y)), arena.Alpha, (*C.double)(&x[0]), (*C.double)(&y[0]))
}

// blisVersion names the release and the kernel that it chose.
func blisVersion() string {
	C.bli_init()
	return "BLIS " + C.GoString(C.bli_info_get_version_str()) + " (" + C.GoString(C.bli_arch_string(C.bli_arch_query_id())) + ")"
}
