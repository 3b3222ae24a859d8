package cli

import (
	"errors"
	"fmt"
	"testing"
)

func TestAFailureOutranksADoubt(t *testing.T) {
	doubt, failure := undecidedf("%d undecided", 2), errors.New("failed")
	for err, want := range map[error]bool{
		doubt:                                true,
		fmt.Errorf("in a: %w", doubt):        true,
		errors.Join(nil, errors.Join(doubt)): true,
		failure:                              false,
		errors.Join(doubt, failure):          false,
	} {
		if got := onlyUndecided(err); got != want {
			t.Errorf("%q: only undecided is %v, want %v", err, got, want)
		}
	}
}
