package meter

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestKnownCores(t *testing.T) {
	for m, width := range map[[3]uint32]float64{
		{intel, 6, 0x55}: 4, {intel, 6, 0x6a}: 5, {intel, 6, 0xcf}: 6, {amd, 0x19, 0x01}: 6, {amd, 0x19, 0x21}: 6,
		{amd, 0x19, 0x11}: 12, {amd, 0x19, 0x61}: 12, {amd, 0x1a, 0x02}: 8, {amd, 0x1a, 0x44}: 8,
		{amd, 0x1a, 0x50}: 0, {amd, 0x1a, 0x80}: 0, {intel, 6, 0xc6}: 0, {0, 0x19, 1}: 0,
	} {
		if level := (model{vendor: m[0], family: m[1], number: m[2]}).knownLevel(); math.Ceil(level) != width || level*mostOfTop < width {
			t.Errorf("%x has the level %v, want just under %v", m, level, width)
		}
	}
}

func at(level float64) probe { return probe{level: level, stores: 1.97, branches: 0.99} }

// passes shows the gate each kind of probe for a while, and returns its judgement of the last.
func passes(g gate, probes ...probe) (free bool) {
	for _, p := range probes {
		for range 2 * streak {
			free = g.judge(p)
		}
	}
	return free
}

func TestGate(t *testing.T) {
	unlisted, zen5 := newGate(model{vaes: true}), newGate(model{vendor: amd, family: 0x1a, number: 2})
	for name, tc := range map[string]struct {
		g      gate
		probes []probe
		want   bool
	}{
		"four wide":                         {newGate(model{}), []probe{at(3.97)}, true},
		"six wide":                          {unlisted, []probe{at(3.1), at(5.97)}, true},
		"eight wide, in whole cycles":       {unlisted, []probe{at(7.46)}, true},
		"twelve wide":                       {unlisted, []probe{at(11.8)}, true},
		"half of eight":                     {unlisted, []probe{at(3.97)}, false},
		"half of twelve":                    {unlisted, []probe{{level: 5.9, stores: 1, branches: 0.5}}, false},
		"half of what it has shown":         {unlisted, []probe{at(11.8), at(5.9)}, false},
		"below a level that is not whole":   {unlisted, []probe{at(5.4), at(4.97)}, false},
		"a light neighbour":                 {unlisted, []probe{at(5.5)}, false},
		"stores held up":                    {unlisted, []probe{{level: 5.97, stores: 1.3, branches: 1}}, false},
		"an efficiency core":                {unlisted, []probe{{level: 7.9, stores: 2, branches: 1, efficiency: true}}, false},
		"back from an efficiency core":      {unlisted, []probe{{level: 8.3, stores: 3, branches: 1.67}, at(5.97)}, true},
		"Zen 5":                             {zen5, []probe{{level: 7.7}, {level: 7.46}}, true},
		"Zen 5, shared for ever":            {zen5, []probe{at(5.97)}, false},
		"wider than its model is listed as": {zen5, []probe{at(11.8)}, true},
		"and then as wide as it is listed":  {zen5, []probe{at(11.8), at(7.46)}, false},
	} {
		if got := passes(tc.g, tc.probes...); got != tc.want {
			t.Errorf("%s: free is %v", name, got)
		}
	}
}

// A neighbour takes its share of the cycles from both loops, steadily or not.
func TestANeighbourThatNeverPausesIsNeverTakenForNone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		g, width := newGate(model{}), []float64{4, 5, 6, 8, 12, 16}[random.IntN(6)]
		most, jitter := 0.5+0.45*random.Float64(), random.Float64()*random.Float64()
		for range 200 {
			share := most - (most-0.5)*jitter*random.Float64()
			if p := (probe{level: width * share, stores: 2, branches: share}); g.judge(p) {
				t.Fatalf("%+v passed on a core that is %v wide", p, width)
			}
		}
		if !strings.Contains(g.doubt(), "never have paused") {
			t.Fatalf("the reason is %q", g.doubt())
		}
	}
}
