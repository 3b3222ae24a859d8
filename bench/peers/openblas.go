//go:build openblas

package main

/*
#cgo pkg-config: openblas
#include <cblas.h>

// The loop is on this side, so that the cost of a cgo call is not charged to OpenBLAS.
static void passes(long count, int n, double alpha, double *x, double *y) {
	openblas_set_num_threads(1);
	while (count-- > 0) cblas_daxpy(n, alpha, x, 1, y, 1);
}
*/
import "C"

import (
	"strings"

	"github.com/fencebench/fencebench/bench/internal/arena"
)

const withoutOpenBLAS = ""

func openBLASPasses(n int, x, y []float64) {
	C.passes(C.long(n), C.int(len(y)), arena.Alpha, (*C.double)(&x[0]), (*C.double)(&y[0]))
}

// openBLASVersion names the release and the kernel that it chose.
func openBLASVersion() string {
	release := strings.Fields(C.GoString(C.openblas_get_config()))[:2]
	return strings.Join(release, " ") + " (" + C.GoString(C.openblas_get_corename()) + ")"
}
