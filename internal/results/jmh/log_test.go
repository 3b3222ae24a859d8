package jmh

import (
	"strings"
	"testing"
)

func logHeader(name string) string {
	return `# VM version: JDK 21, Server VM, 21+35
# Threads: 2 threads, will synchronize iterations
# Benchmark mode: Average time, time/op
# Benchmark: ` + name + "\n"
}

func TestLog(t *testing.T) {
	head := logHeader("p.A.b")
	const two = "Iteration   1: 2.000 ns/op\nIteration   2: 4.000 ns/op\n"
	const result = "Result \"p.A.b\":\n  3.000 ±(99.9%) 1.000 ns/op [Average]\n"
	const table = tableHeader + "A.b avgt 2 3.000 ± 1.000 ns/op\n"
	const both = "A.b avgt 1: 2 ns/op\nA.b avgt 1: 4 ns/op"
	checkExamples(t, []example{
		{
			name: "a label with spaces",
			in:   logHeader("p.A.b") + "Iteration   1: 2.000 ns/op\n                 mempool.G1 Eden Space.used: 8.000 KiB",
			want: "A.b avgt 1: 2 ns/op 8 mempool.G1%20Eden%20Space.used-KiB",
		},
		{name: "with its table", in: head + two + result + table, want: both},
		{name: "table first", in: table + head + two + result, want: both},
		{name: "table twice", in: head + two + result + table + table, want: both},
		{name: "no result lines", in: head + two + table, want: both},
		{name: "no-break spaces", in: strings.ReplaceAll(head+two+result+table, " ", "\u00a0"), want: both},
		{name: "residue in the name", in: logHeader("p.A.bING [3s]") + two + result + table, want: both},
		{name: "no iterations", in: head + result + table, want: "A.b avgt 1: 3 ns/op 1 error-ns/op"},
		{
			name: "another run's table",
			in:   head + two + result + tableHeader + "A.b avgt 2 9.000 ns/op",
			want: both + "\nA.b avgt 2: 9 ns/op",
		},
		{
			name: "two runs",
			in:   strings.Repeat(head+two+result+table, 2),
			want: both + "\nA.b avgt 2: 2 ns/op\nA.b avgt 2: 4 ns/op",
		},
		{
			name: "warm-up forks and iterations",
			in: head + "# Warmup Fork: 1 of 1\nIteration   1: 9.000 ns/op\n" +
				"# Fork: 1 of 2\n# Warmup Iteration   1: 8.000 ns/op\nIteration   1: 2.000 ns/op\n" +
				"# Fork: 2 of 2\n# Warmup Iteration   1: noise\n7.000 ns/op\nIteration   1: 4.000 ns/op\n",
			want: both,
		},
		{
			name: "the benchmark's own output",
			in: head + "# Warmup Iteration   1: took 5.000 ns/op\nIteration 7: hello\n9.000 ns/op\n" +
				"Iteration   1: took 5.000 ns/op\nIteration 7: hello\nelapsed: 12.500 ms\n2.000 ns/op\nelapsed: 12.500 ms\n" +
				"Iteration   2: Result: 42\n17 ns/op in all\nready4.000 ns/op\n3.000 ops/s\n",
			want: both,
		},
		{
			name: "progress bar",
			in:   head + "Iteration   1: 2.000 ns/opING [1m 12s]\n\x1b[2A<==--> 75% EXECUTING [3s]\x1b[mIteration   2: <==--> 75%\r4.000 ns/ops]\n",
			want: both,
		},
		{
			name: "several threads",
			in:   head + "Iteration   1: 2.000 ±(99.9%) 7.000 ns/op\nIteration   2: done 4,000 ?(99.9%) 7,000 ns/op\n",
			want: both,
		},
		{
			name: "rendered as Markdown",
			in:   strings.ReplaceAll(head+"# Warmup Iteration 1: 9.000 ns/op\n"+two, "# ", ""),
			want: both,
		},
		{
			name: "old sample mode",
			in:   head + "Iteration   1: n = 90, mean = 52 us/op, p{0.00, 0.50} = 44, 50 us/op\n",
			want: "A.b avgt 1: 52000 ns/op",
		},
		{
			name: "secondary results",
			in: head + "Iteration   1: 2.000 ns/op\n    ·gc.alloc.rate.norm: 16.000 B/op\n    ·gc.count: ≈ 0 counts\n    get: 0.500 us/op\n\n" +
				"Iteration   2: 4.000 ns/op\n    ·gc.alloc.rate.norm: ≈ 10⁻⁴ B/op\n    ·gc.count: 1.000 counts\n    ·gc.time: 3.000 ms\n\n" +
				result + table + "A.b:·gc.count avgt 2 1.000 counts\nA.b:cycles:u avgt 9.500 #/op\n",
			want: "A.b avgt 1: 2 ns/op 16 B/op 0 gc.count-counts 500 get-ns/op 9.5 cycles:u-#/op\n" +
				"A.b avgt 1: 4 ns/op 1 gc.count-counts 3 gc.time-ms",
			warnings: []string{"left out gc.alloc.rate.norm in 1 of 2 iterations"},
		},
		{
			name:     "a profiler's result without a table",
			in:       head + two + result + "Secondary result \"p.A.b:cycles\":\n  9.500 #/op\nSecondary result \"p.A.b:asm\":\n 10.50% 12 samples\n",
			want:     "A.b avgt 1: 2 ns/op 9.5 cycles-#/op\nA.b avgt 1: 4 ns/op",
			warnings: []string{"left out asm"},
		},
		{
			name:     "a fork dies",
			in:       logHeader("p.A.dies") + two + "<forked VM failed with exit code 134>\n" + head + two,
			want:     both,
			warnings: []string{"line 4: A.dies (avgt): left out, because the benchmark failed"},
		},
		{
			name:     "fails late",
			in:       head + two + "Iteration   3: <failure>\n" + result,
			want:     both,
			warnings: []string{"failed part of the way"},
		},
		{
			name:     "cut short",
			in:       "# Measurement: 2 iterations, 1 s each, 10 calls per op\n" + head + "# Fork: 1 of 3\n" + two,
			want:     both,
			warnings: []string{"only 2 of its 6 iterations", "a batch of 10 calls"},
		},
		{
			name: "a value that looks like a parameter",
			in:   head + "# Parameters: (k = x, z = 1)\n" + two + result + "Benchmark (k) Mode Cnt Score Error Units\nA.b x, z = 1 avgt 2 3.000 ns/op",
			want: strings.ReplaceAll(both, "A.b", "A.b/k=x,%20z%20=%201"),
		},
	})
}
