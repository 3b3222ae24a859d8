package results

import "slices"

// modeGap is the least ratio between two speeds that are worth telling apart.
const modeGap = 1.25

// TwoModes reports whether the values fall into two groups, and gives the median of each. A group has at
// least two values and a fifth of all, and the gap between the groups is wider than either of them.
func TwoModes(values []float64) (low, high float64, ok bool) {
	v, n := slices.Sorted(slices.Values(values)), len(values)
	if n < MinSamples || v[0] <= 0 {
		return 0, 0, false
	}
	least := max(2, (n+4)/5)
	for i := least; i <= n-least; i++ {
		if v[i]/v[i-1] > max(modeGap, v[i-1]/v[0], v[n-1]/v[i]) {
			return Median(v[:i]).Value, Median(v[i:]).Value, true
		}
	}
	return 0, 0, false
}
