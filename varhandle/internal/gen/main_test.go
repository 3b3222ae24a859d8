package main

import (
	"bytes"
	"os"
	"testing"
)

func TestCellsAreCurrent(t *testing.T) {
	want, err := source()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../cells.go"); !bytes.Equal(got, want) {
		t.Errorf("cells.go differs from its template (%v); run go generate ./varhandle", err)
	}
}
