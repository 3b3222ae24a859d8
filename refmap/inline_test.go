package refmap_test

import (
	"regexp"
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/asmtest"
)

// This package is compiled as a user's is.
func TestLoadHasNoFenceAndInlinesItsHelpers(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	allowed := regexp.MustCompile(`^$|^(runtime|weak)\.|hash(/maphash|Comparable|String)|\.(loadSlowly|touch)$`)
	for _, key := range []string{"int", "string"} {
		f := asmtest.Func(t, `refmap\.\(\*Map\[go\.shape\.`+key+`,go\.shape\.struct \{ .*\.id int.*\]\)\.Load$`)
		for _, in := range f.Insts {
			if in.Fence || !allowed.MatchString(in.Call) {
				t.Errorf("with %s keys, Load has %v", key, in)
			}
		}
	}
}
