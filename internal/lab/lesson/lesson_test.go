package lesson

import "testing"

func TestParse(t *testing.T) {
	got, err := Parse("# Why?\r\n\r\nSo.\r\n\r\n## What to expect\r\n\r\nThis.\r\n\r\n## Exercise\r\n\r\nThat.\r\n\r\n## Answer\r\n\r\nYes.\r\n")
	if want := (Text{"Why?", "So.", "This.", "That.", "Yes."}); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Parse("# Why?\n\n## Exercise\n\n## What to expect\n"); err == nil {
		t.Error("headings out of order were accepted")
	}
}
