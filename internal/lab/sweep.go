package lab

// A Sweep measures a few workloads in cycles at every cell of a grid, for a heat map of each.
// It has too many cells to be cases in every round, so it is measured once, with the evidence.
type Sweep struct {
	Grid
	Subjects []SweepSubject
}

// A Grid describes a sweep's cells. It is saved with their values, so its fields may only be added to.
type Grid struct {
	Title   string `json:"title"`
	Caption string `json:"caption"` // how to read the maps, in whole sentences
	X       Axis   `json:"x"`
	Y       Axis   `json:"y"`
	Marks   []Cell `json:"marks,omitempty"`
}

// An Axis takes the values 0, Step, 2×Step and so on, Count in all.
type Axis struct {
	Label string `json:"label"`
	Count int    `json:"count"`
	Step  int    `json:"step"`
}

// A Cell is a value of each axis.
type Cell struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// A SweepSubject is the workload of one heat map.
type SweepSubject struct {
	Name string
	Skip string // why it cannot run here
	Open func(Cell) Workload
}

// Cells lists the grid row by row.
func (g Grid) Cells() []Cell {
	var cells []Cell
	for row := range g.Y.Count {
		for column := range g.X.Count {
			cells = append(cells, Cell{column * g.X.Step, row * g.Y.Step})
		}
	}
	return cells
}
