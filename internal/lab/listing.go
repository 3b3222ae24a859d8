package lab

// A Listing holds the figures of a published Java run. They come from another machine.
type Listing struct {
	Title   string // what was measured
	Source  string // the credit
	Machine string // JVM and CPU, as far as the listing says
	// Headline is its figure for the lesson's main finding, in at most 60 characters.
	Headline string
	// Columns labels the Go cases that stand beside each score.
	Columns []string
	Scores  []Score
	Shares  []Share
}

// A Score is one row of a JMH result table.
type Score struct {
	Row          string
	Value, Error float64
	Unit         string   // "ns/op" or "ops/us"
	Cases        []string // the Go case for each of the listing's Columns
}

// Nanos returns the time of one operation.
func (s Score) Nanos() float64 {
	if s.Unit == "ops/us" {
		return 1000 / s.Value
	}
	return s.Value
}

// A Share is the part of a listing's samples that fell on the instruction after a fence.
type Share struct {
	After   string // the store that the fence belongs to
	Percent float64
}
