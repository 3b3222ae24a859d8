//go:build openblas

package main

/*
#cgo pkg-config: openblas
#cgo LDFLAGS: -ldl
#cgo CFLAGS: -D_GNU_SOURCE
#include <dlfcn.h>

// BLIS has a cblas.h and a cblas_daxpy too, and a plain include or call may reach either library's.
// So the functions are declared here, and daxpy is looked up in OpenBLAS's own file.
char *openblas_get_config(void);
char *openblas_get_corename(void);
void openblas_set_num_threads(int);
static void (*daxpy)(int n, double alpha, const double *x, int incx, double *y, int incy);

static void openblas_open(void) {
	Dl_info library;
	dladdr(openblas_get_corename(), &library); // the name is a constant in that file
	daxpy = dlsym(dlopen(library.dli_fname, RTLD_NOW), "cblas_daxpy");
	openblas_set_num_threads(1);
}

// The loop is on this side, so that the cost of a cgo call is not charged to OpenBLAS.
static void openblas_passes(long count, int n, double alpha, double *x, double *y) {
	if (!daxpy) openblas_open();
	while (count-- > 0) daxpy(n, alpha, x, 1, y, 1);
}
*/
import "C"

import (
	"strings"

	"github.com/fencebench/fencebench/bench/internal/arena"
)

const withoutOpenBLAS = ""

func openBLASPasses(n int, x, y []float64) {
	C.openblas_passes(C.long(n), C.int(len(y)), arena.Alpha, (*C.double)(&x[0]), (*C.double)(&y[0]))
}

// openBLASVersion names the release and the kernel that it chose.
func openBLASVersion() string {
	release := strings.Fields(C.GoString(C.openblas_get_config()))[:2]
	return strings.Join(release, " ") + " (" + C.GoString(C.openblas_get_corename()) + ")"
}
