package meter

import "slices"

// The first four letters of each vendor's name, as CPUID returns them.
const (
	intel = 'G' | 'e'<<8 | 'n'<<16 | 'u'<<24
	amd   = 'A' | 'u'<<8 | 't'<<16 | 'h'<<24
)

// A model is a CPU's identity.
type model struct{ vendor, family, number uint32 }

func thisModel() model {
	_, vendor := cpuid(0)
	signature, _ := cpuid(1)
	return model{vendor, signature>>8&0xf + signature>>20&0xff, signature>>4&0xf | signature>>12&0xf0}
}

// freeLevel returns the instructions a cycle that widthLoop reaches on an unshared core, or 0 for an unknown core.
//
// The level is looked up and not learnt, because a neighbour that never pauses gives a steady level too.
// Those of Skylake and of Zen 3, 4 and 5 are measured. The others follow from the core's width, if a turn
// of the loop takes a whole number of cycles: 97 instructions take 17 cycles on a core that is six wide.
func (m model) freeLevel() float64 {
	intelOf := func(numbers ...uint32) bool {
		return m.vendor == intel && m.family == 6 && slices.Contains(numbers, m.number)
	}
	amdOf := func(family uint32) bool { return m.vendor == amd && m.family == family }
	switch {
	case intelOf(0x3c, 0x3f, 0x45, 0x46, 0x3d, 0x47, 0x4f, 0x56), // Haswell and Broadwell
		intelOf(0x4e, 0x5e, 0x55, 0x8e, 0x9e, 0xa5, 0xa6): // Skylake to Comet Lake
		return 3.97
	case intelOf(0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0xa7), // Ice Lake, Tiger Lake and Rocket Lake
		amdOf(0x17): // Zen and Zen 2
		return 4.85
	case intelOf(0x8f, 0xcf, 0xad, 0xae, 0x97, 0x9a, 0xb7, 0xba, 0xbf, 0xaa): // Golden Cove to Redwood Cove
		return 5.71
	case m.isZen3():
		return 5.97
	case amdOf(0x19): // Zen 4, with two NOPs a slot
		return 11.8
	case amdOf(0x1a): // Zen 5, where some machines reach 7.7
		return 7.46
	}
	return 0
}

// isZen3 tells it from Zen 4, which has the same family.
func (m model) isZen3() bool {
	return m.vendor == amd && m.family == 0x19 && !slices.Contains([]uint32{0x1, 0x6, 0x7, 0xa}, m.number>>4)
}

// storeCycles returns what a store of storeLoop takes on an unshared core, or 0 where that has not been measured.
//
// Zen 3 has spells in which the NOPs are within 2% of their speed, and yet stores take half as long again.
func (m model) storeCycles() float64 {
	if m.isZen3() {
		return 0.5
	}
	return 0
}
