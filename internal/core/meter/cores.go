package meter

import "slices"

// The first four letters of each vendor's name, as CPUID returns them.
const (
	intel = 'G' | 'e'<<8 | 'n'<<16 | 'u'<<24
	amd   = 'A' | 'u'<<8 | 't'<<16 | 'h'<<24
)

// A model is a CPU's identity.
type model struct {
	vendor, family, number uint32
	hybrid                 bool // it has efficiency cores beside others
	vaes                   bool // it has vector AES, and so is no older than Ice Lake or Zen 3
}

func thisModel() model {
	leaves, vendor, _, _ := cpuid(0)
	signature, _, _, _ := cpuid(1)
	_, _, ecx, edx := cpuid(7)
	return model{
		vendor: vendor, family: signature>>8&0xf + signature>>20&0xff, number: signature>>4&0xf | signature>>12&0xf0,
		hybrid: leaves >= 0x1a && edx>>15&1 != 0, vaes: leaves >= 7 && ecx>>9&1 != 0,
	}
}

// onEfficiencyCore asks anew each time, since the thread may move.
func (m model) onEfficiencyCore() bool {
	if !m.hybrid {
		return false
	}
	const atom = 0x20
	kind, _, _, _ := cpuid(0x1a)
	return kind>>24 == atom
}

// knownLevel returns the least level that a free core of this model has, or 0 if the model is not listed.
// Those of Skylake, Emerald Rapids and Zen 3, 4 and 5 are measured. The others follow from the core's width.
func (m model) knownLevel() float64 {
	intelOf := func(numbers ...uint32) bool {
		return m.vendor == intel && m.family == 6 && slices.Contains(numbers, m.number)
	}
	amdOf := func(family uint32, series ...uint32) bool {
		return m.vendor == amd && m.family == family && (series == nil || slices.Contains(series, m.number>>4))
	}
	switch {
	case intelOf(0x3c, 0x3f, 0x45, 0x46, 0x3d, 0x47, 0x4f, 0x56), // Haswell and Broadwell
		intelOf(0x4e, 0x5e, 0x55, 0x8e, 0x9e, 0xa5, 0xa6): // Skylake to Comet Lake
		return 3.97
	case intelOf(0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0xa7), // Ice Lake, Tiger Lake and Rocket Lake
		amdOf(0x17): // Zen and Zen 2
		return 4.85
	case intelOf(0x8f, 0xcf, 0xad, 0xae): // Sapphire to Granite Rapids
		return 5.95
	case amdOf(0x19, 0x1, 0x6, 0x7, 0xa): // Zen 4, with two NOPs a slot
		return 11.8
	case amdOf(0x19):
		return zen3Level
	case amdOf(0x1a, 0x0, 0x1, 0x2, 0x4, 0x6, 0x7): // Zen 5, where some machines reach 7.7. Zen 6 has the same family.
		return 7.46
	}
	return 0
}

// Zen 3 has spells in which the NOPs are within 2% of their speed, and yet stores take half as long again.
const zen3Level = 5.97
