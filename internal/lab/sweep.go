package lab

// A Sweep measures one workload over a grid of two parameters, for a heat map.
type Sweep struct {
	Title string
}
