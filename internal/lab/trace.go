package lab

// A Trace is one way in which two threads and their store buffers can run, for a reader to step through.
type Trace struct {
	Title        string
	Intro, Moral string // Markdown, for before the steps and after them
	Code         [2][]string
	Steps        []Step // the first is the start
}

// A Step is an action and the state after it.
type Step struct {
	Action          string
	Done            [2]int // how many of its statements each thread has finished
	Buffers, Loaded [2]string
	Memory          string
}
