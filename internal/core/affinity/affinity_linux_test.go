package affinity

import (
	"runtime"
	"slices"
	"testing"
)

func TestAThreadGoesWhereItIsPut(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	all := Allowed()
	for _, cpu := range all {
		if Set(cpu); Current() != cpu || !slices.Equal(Allowed(), []int{cpu}) {
			t.Errorf("put on CPU %d, it is on %d and may use %v", cpu, Current(), Allowed())
		}
	}
	if Set(all...); len(all) == 0 || !slices.Equal(Allowed(), all) {
		t.Errorf("it had %v, and now has %v", all, Allowed())
	}
}
