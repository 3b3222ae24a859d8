package results

import (
	"strconv"
	"strings"
)

// A Fact is one configuration line.
type Fact struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// CacheSizes reads the value of [KeyCaches].
func CacheSizes(value string) []int {
	var sizes []int
	for field := range strings.FieldsSeq(value) {
		n, err := strconv.Atoi(field)
		if err != nil || n <= 0 || len(sizes) == 3 {
			break
		}
		sizes = append(sizes, n)
	}
	return sizes
}
