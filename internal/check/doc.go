// Package check runs an ordinary Go test under every schedule, and every order that x86's store
// buffers allow.
//
// # The model
//
// One goroutine runs at a time, from one step to its next. A step is an operation that another
// goroutine could notice: an atomic access, a lock, a channel, the clock. A plain access is no step.
// If two of them race the test fails, and if they do not race their order cannot matter.
//
// The memory is x86-TSO, as in package tso of the litmus tests. A release store joins its goroutine's
// buffer, which that goroutine's own reads see first. The buffer is an actor like a goroutine, and its
// step moves the oldest store to memory. A fence waits for its own buffer to be empty, and an operation
// is a fence only on the paths where Go runs a locked instruction. The two models share these rules,
// and a test holds them to the same outcomes. They share no code: tso copies small states and remembers
// them, while a Go program's state can only be reached by running it again.
//
// # Getting inside the test
//
// Nothing is imported or tagged, and no type changes. The go command builds the test with this
// program as its -toolexec (package instrument), which changes copies of the files on their way to the
// compiler, wherever they lie:
//
//   - The functions at the bottom of runtime, sync, sync/atomic, time and testing ask the engine first.
//     So context, sync.Once and sync.Map need no model: their real code is what gets checked.
//   - The compiler's -msan makes each access to memory a call. The engine uses that to find races, with
//     vector clocks, and to undo a run's writes, so that each run starts from the same globals.
//   - Each loop reports its local variables at the start of a pass. A pass that changed no local, no
//     memory and no cell is a spin, and its goroutine waits. If all wait so, the spin is endless.
//   - System calls, C, and assembly that may touch memory make the test unsupported.
//
// The engine (package engine) travels in this program as source, and an overlay puts it in the user's
// module. It takes the place of testing.M.Run, and each goroutine of the test is a coroutine. There is one
// process for each test, which speaks package wire.
//
// # The search
//
// Each run repeats the last one up to some decision, and then differs. Two steps that do not conflict give
// the same result in either order, so only the orders of conflicting steps are tried: this is source-set
// partial-order reduction with sleep sets (Abdulla, Aronis, Jonsson and Sagonas, 2014). It has no bound,
// and only its end passes a test.
//
// That search changes the end of a run first, so it is slow to find a bug in a large test. Two others
// take turns with it. One tries all schedules with no detour from the usual order, then with one, and so
// on. The other draws schedules at random. They can only fail a test.
//
// A failure is then searched for again without store buffers, which says whether it needs them, and its
// switches are dropped one by one for as long as it still fails.
//
// The reduction is the part most likely to be wrong in silence. So the tests generate small programs, and
// compare the outcomes that it reaches with those of a search that leaves nothing out.
package check
