package litmusdoc

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
)

// Saved evidence must stay readable, so this text may never need changing.
const saved = `[{"test":"store-buffering","question":"Q?","pairing":"release/acquire","threads":[["a","b"],["c"]],"trials":1500,` +
	`"outcomes":[{"registers":"r0=0 r1=0","count":1200,"class":"interesting"},{"registers":"r0=0 r1=1","count":300,"class":"allowed"}],` +
	`"conclusion":"Seen."},` +
	`{"test":"store-buffering","question":"Q?","pairing":"plain","threads":[["d"],["e"]],"trials":0,"cannot_tell":"one CPU"},` +
	`{"test":"store-buffering","question":"Q?","pairing":"opaque","threads":[["f"],["g"]],"trials":0,"cannot_tell":"one CPU"}]`

func TestSavedResults(t *testing.T) {
	var results []litmus.Result
	if err := json.Unmarshal([]byte(saved), &results); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(results); string(again) != saved {
		t.Errorf("saved again as %s", again)
	}
	want := []string{
		"### store-buffering", "", "Q?", "",
		"| Pairing | Thread 0 | Thread 1 |", "| --- | --- | --- |",
		"| release/acquire | a | c |", "|  | b |  |", "| plain | d | e |", "| opaque | f | g |", "",
		"#### How many trials ended in each outcome", "",
		"| Outcome | release/acquire |", "| --- | --: |", "| r0=0 r1=0 | 1,200 interesting |", "| r0=0 r1=1 | 300 allowed |", "",
		"Key", "",
		"- release/acquire: Seen.", "- plain, opaque: cannot tell: one CPU.", "",
	}
	got := regexp.MustCompile(`Key: .*allowed.*interesting.*forbidden.*`).ReplaceAllString(Document(results, 3).Markdown(), "Key")
	if !slices.Equal(strings.Split(got, "\n"), want) {
		t.Errorf("Markdown:\n%s", got)
	}
}
