package lab

// DefaultThreshold is the ratio that a claim must pass unless it sets its own.
const DefaultThreshold = 1.1

// A Bound says on which side of its threshold a claim puts its ratio.
type Bound int

const (
	// AtLeast claims that Slow takes at least Threshold times as long as Fast.
	AtLeast Bound = iota
	// AtMost claims that Slow takes at most Threshold times as long as Fast.
	AtMost
	// Flat claims that the slowest case in Slow is within Threshold of the fastest. Fast is unused.
	Flat
	// AllAtLeast is AtLeast for the fastest case in Slow, and so for each of them.
	AllAtLeast
	// NearMedian is Flat against the median case in place of the fastest.
	NearMedian
)

// Ceiling reports whether the claim holds below its threshold.
func (b Bound) Ceiling() bool { return b == AtMost || b == Flat || b == NearMedian }

// A Claim is a ratio of times that the report checks. Several cases on
// one side count as their geometric mean.
type Claim struct {
	Statement  string // one short sentence, without the threshold or a full stop
	Slow, Fast []string
	Unit       string // the metric compared, of which less is better; cycles or else time if empty
	Bound      Bound
	Threshold  float64 // DefaultThreshold if zero
	Because    string  // the mechanism, in whole sentences, shown when the claim is reproduced
	Otherwise  string  // why the effect may be absent, shown when it is not
	// OtherwiseOn adds a reason that applies only to one maker's CPUs, by the maker's name: "AMD" or "Intel".
	OtherwiseOn map[string]string
	Labels      [2]string // what to call Slow and Fast, where their names would not tell a reader
	PerElement  bool      // it compares the costs of one of the experiment's Elements, and not of one operation
	Cause       bool      // it is one cause of the main finding, and is shown below that
}
