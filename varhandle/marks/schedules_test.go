package marks

import (
	"sync"
	"testing"
)

// This test is small enough for fencebench check to try every schedule, which CI has it do.
func TestSchedulesOfASnapshotThatIsLapped(t *testing.T) {
	r, err := New(2)
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"a", "bb", "ccc"}
	record := func(i int64) { r.EventTagged(names[i], Tag{names[i], i}, i) }
	record(0)
	record(1)
	var writer sync.WaitGroup
	writer.Go(func() { record(2) })
	for _, m := range r.Snapshot() {
		if m.Name != names[m.Nanos] || m.Tag != (Tag{m.Name, m.Nanos}) {
			t.Errorf("a mark is torn: %+v", m)
		}
	}
	writer.Wait()
	if marks := r.Snapshot(); len(marks) != 2 || marks[1].Name != names[2] {
		t.Errorf("the quiet ring holds %v", marks)
	}
}
