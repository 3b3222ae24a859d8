// Package lab describes experiments as data. Package bench fills these types in;
// the runner and the report read them and name no experiment themselves.
package lab

// An Experiment is one lesson's measurements and everything needed to explain them.
type Experiment struct {
	Name  string // as typed on the command line
	Title string
	// Lesson is Markdown: a "# " heading that asks the question, an introduction,
	// then the sections "## What to expect", "## Exercise" and "## Answer".
	Lesson string
	Code   []Excerpt // the first holds the code that Profile runs; the page folds the rest
	// Quoted is the text of Code, which `make generate` copies to quoted.txt in the experiment's folder.
	Quoted string
	Cases  []Case
	Claims []Claim // the first is the lesson's main finding
	// Elements says, for the cases that are compared PerElement, how many one operation handles.
	Elements map[string]int
	Parts    []Part
	Plots    []Plot // the first is the lesson's main plot
	Sweeps   []Sweep
	// Choices is the table that ends the lesson, if it has rows.
	Choices Choices
	Java    Listing
	// Profile names the case whose hottest instructions the lesson shows.
	Profile string
	// ProfileFences is how many fences each of its threads runs in one operation, if that is what the lesson is about.
	ProfileFences int
	// Litmus names the litmus tests whose counts the lesson shows.
	Litmus []string
	Traces []Trace
	Facts  []Fact
	// Warnings name each fallback in force in this build, with its remedy.
	Warnings []string
}

// A Fact is a configuration line that an experiment adds to a result file, such as its chosen kernel.
type Fact struct{ Key, Value string }

// An Excerpt names top-level declarations that a lesson shows, with their comments.
type Excerpt struct {
	File  string   // from the module root
	Names []string // functions, types, or methods as Type.Method
}

// A Part is one share of a cost: the time of Case, less that of Minus if it is set.
type Part struct {
	Label string
	Case  string
	Minus string
}

// Choices is a table of the ways to do one job, with what each costs and when to use it.
type Choices struct {
	Title string
	// By is a name key, such as "threads". Each of its values in the run is a column, numbers first.
	By   string
	Rows []Choice
}

// A Choice is one way to do the job.
type Choice struct {
	Label string // as a programmer knows it: "sync.Mutex"
	Case  string // the name of its cases without the key By: Counter/by=mutex for Counter/by=mutex/threads=2
	When  string // one or two sentences on when it is the right choice
}

// A Plot draws the measured cases whose names match the regular expression Cases.
type Plot struct {
	Title string
	Cases string
	Bars  []Bar // in place of Cases, where their names would not tell a reader
	// X is the numeric name key along the x axis; the rest of a name selects its line.
	// Without X, each case is a bar.
	X          string
	XLabel     string
	Unit       string // the metric on the y axis; cycles or else time if empty
	LogX, LogY bool
	// BytesPerX, if set, marks where the working set outgrows each cache.
	BytesPerX  int
	PerElement bool
}

// A Bar is one case, or the geometric mean of several, under a label.
type Bar struct {
	Label string
	Cases []string
}
