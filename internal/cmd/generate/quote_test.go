package main

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fencebench/fencebench/internal/lab"
)

func TestQuote(t *testing.T) {
	sources := fstest.MapFS{"a.go": {Data: []byte("package a\n\ntype Q[T any] int\n\nfunc Put() {}\n\n// Put puts.\nfunc (q *Q[T]) Put() { /* here */ }\n")}}
	got, err := quote(sources, []lab.Excerpt{{File: "a.go", Names: []string{"Q.Put", "Q"}}})
	if want := "// Put puts.\nfunc (q *Q[T]) Put() { /* here */ }\n\ntype Q[T any] int"; err != nil || got[0].Source != want {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := quote(sources, []lab.Excerpt{{File: "a.go", Names: []string{"Take"}}}); err == nil || !strings.Contains(err.Error(), "Take") {
		t.Errorf("a missing name gives %v", err)
	}
}
