package jmh

import "testing"

const tableHeader = "Benchmark  Mode  Cnt  Score  Error  Units\n"

func TestMangledSigns(t *testing.T) {
	var examples []example
	for _, sign := range []string{" ± ", "±", " ", " ? ", " ?", " \xb1 ", " Â± ", " ┬▒ ", " \ufffd ", " ï¿½ ", " +- ", " +/- ", " + - ", " - ",
		" &plusmn; ", " &#177; ", ` \u00b1 `, " =C2=B1 ", " <B1> ", " 卤 ", " ▒ ", " 1 "} {
		examples = append(examples, example{
			name: sign,
			in:   tableHeader + "A.b avgt 10 10.500" + sign + "0.250 ns/op\nA.b:gc.time avgt 10 10.500" + sign + "0.250 ms",
			want: "A.b avgt 1: 10.5 ns/op 0.25 error-ns/op 10.5 gc.time-ms 0.25 error-gc.time-ms",
		})
	}
	for _, power := range []string{"≈ 10⁻⁵", "? 10??", "~ 10^-5", "â‰ˆ 10â»âµ", "˜ 10?5", "10", "≈10⁻⁵", "? 105", "\xe2\x89 10\xe2"} {
		examples = append(examples, example{
			name:     power,
			in:       tableHeader + "A.a avgt 1.000 ns/op\nA.b avgt 20 " + power + " s/op",
			want:     "A.a avgt 1: 1 ns/op",
			warnings: []string{"line 3: A.b (avgt): left out the score, which is given only as a power of ten"},
		})
	}
	checkExamples(t, examples)
}

func TestTable(t *testing.T) {
	const one = "A.b/n=5 avgt 1: 1.5 ns/op 0.25 error-ns/op"
	checkExamples(t, []example{
		{
			name: "Markdown",
			in:   "| Benchmark | (n) | Mode | Cnt | Score | Error | Units |\n|---|---|---|---|---|---|---|\n| `A.b` | 5 | avgt | 3 | **1.500** | ± 0.250 | ns/op |",
			want: one,
		},
		{name: "tabs", in: "Benchmark\t(n)\tMode\tCnt\tScore\tError\tUnits\nA.b\t5\tavgt\t3\t1,500\t±\t0,250\tns/op", want: one},
		{name: "a remark", in: "// Benchmark (n) Mode Cnt Score Error Units\n//A.b 5 avgt 3 1.5 ± 0.25 ns/op <- 2 times faster", want: one},
		{
			name: "a logger's prefix",
			in:   "12:00:01.5 INFO org.Log - Benchmark (n) Mode Cnt Score Error Units\n12:00:01.6 INFO org.Log - A.b 5 avgt 3 1.500 ± 0.250 ns/op",
			want: one,
		},
		{name: "Arabic digits", in: "Benchmark (n) Mode Cnt Score Error Units\nA.b 5 avgt ٣ ١٫٥٠٠ ± ٠٫٢٥٠ ns/op", want: one},
		{name: "no header", in: "A.b 5 avgt 3 1.500 ns/op", want: "A.b/param1=5 avgt 1: 1.5 ns/op", warnings: []string{"no header names"}},
		{name: "method alone", in: tableHeader + "b avgt 3 1.500 ns/op", want: "b avgt 1: 1.5 ns/op"},
		{name: "a decimal comma", in: tableHeader + "A.b avgt 3 1,234 ns/op", want: "A.b avgt 1: 1.234 ns/op"},
		{
			name: "grouped by hand",
			in:   tableHeader + "A.b avgt 3 1,234 ± 10 ns/op\nA.c avgt 3 1,234,567 ± 0.5 ns/op",
			want: "A.b avgt 1: 1234 ns/op 10 error-ns/op\nA.c avgt 1: 1234567 ns/op 0.5 error-ns/op",
		},
		{name: "a throughput's error", in: tableHeader + "A.b thrpt 3 4.000 ± 0.400 ops/us", want: "A.b thrpt 1: 250 ns/op 25 error-ns/op"},
		{name: "one digit", in: tableHeader + "A.b ss 0.002 s/op", want: "A.b ss 1: 2000000 ns/op", warnings: []string{"0.002 s/op has only one significant digit"}},
		{
			name: "empty values and values with spaces",
			in: "Benchmark  (a)  (b)  Mode  Cnt  Score  Error  Units\n" +
				"A.b             x y  avgt       1.000         ns/op\n" +
				"A.b        x y       avgt       2.000         ns/op\n" +
				"A.b        N/A   ss  avgt       3.000         ns/op\n",
			want: "A.b/a=/b=x%20y avgt 1: 1 ns/op\nA.b/a=x%20y/b= avgt 1: 2 ns/op\nA.b/b=ss avgt 1: 3 ns/op",
		},
		{
			name:     "collapsed values with spaces",
			in:       "Benchmark (a) (b) Mode Cnt Score Error Units\nA.b x y z avgt 1.000 ns/op",
			want:     "A.b/a+b=x%20y%20z avgt 1: 1 ns/op",
			warnings: []string{"cannot be told apart"},
		},
		{
			name: "one class in two packages",
			in:   tableHeader + "o.a.A.b avgt 1.000 ns/op\no.b.A.b avgt 2.000 ns/op\no.b.B.In.b avgt 3.000 ns/op",
			want: "o.a.A.b avgt 1: 1 ns/op\no.b.A.b avgt 1: 2 ns/op\nB.In.b avgt 1: 3 ns/op",
		},
		{
			name: "a table is one run",
			in:   tableHeader + "A.x avgt 1.000 ns/op\n" + tableHeader + "o.A.y avgt 2.000 ns/op\no.A.x avgt 3.000 ns/op\no.A.x avgt 4.000 ns/op",
			want: "A.x avgt 1: 1 ns/op\nA.y avgt 2: 2 ns/op\nA.x avgt 2: 3 ns/op\nA.x avgt 3: 4 ns/op",
		},
		{
			name: "labels of every version",
			in: tableHeader + "A.b sample 1.000 ns/op\nA.b:b·p0.50 sample 2.000 us/op\nA.b:get?p0.99 sample 3.000 ns/op\n" +
				"A.b:Â·gc.count sample 4.000 counts\nA.b:écrit sample ≈ 0 ops/us\nA.b:·stack sample NaN ---",
			want:     "A.b sample 1: 1 ns/op 2000 p0.50-ns/op 3 get:p0.99-ns/op 4 gc.count-counts 0 écrit-ops/s",
			warnings: []string{"écrit is kept as 0 where JMH printed ≈ 0, which it also prints for a negative score", "left out stack, which is NaN"},
		},
		{
			name: "labels with spaces",
			in: "Benchmark  (n)  Mode  Cnt  Score  Error  Units\nA.b  5  avgt  1.000  ns/op\n" +
				"A.b:mempool.G1 Eden Space.used  5  avgt  2.000  KiB\nA.b:mempool.CodeHeap 'non-nmethods'.used  5  avgt  3.000  KiB",
			want: "A.b/n=5 avgt 1: 1 ns/op 2 mempool.G1%20Eden%20Space.used-KiB 3 mempool.CodeHeap%20'non-nmethods'.used-KiB",
		},
		{
			name:     "secondary results outlive their score",
			in:       tableHeader + "A.a avgt 1.000 ns/op\nA.b avgt 5 ≈ 10⁻⁸ s/op\nA.b:gc.alloc.rate.norm avgt 5 24.000 B/op",
			want:     "A.a avgt 1: 1 ns/op\nA.b avgt 1: 24 B/op",
			warnings: []string{"left out the score"},
		},
		{
			name:     "damaged rows",
			in:       tableHeader + "A.a avgt 1.000 ns/op\nA.b avgt 5 1 234,567 ± 1,000 ns/op\nA.c avgt 5 12.3\nA.d avgt 5 n/a ns/op\nA.e avgt NaN ns/op",
			want:     "A.a avgt 1: 1 ns/op",
			warnings: []string{"line 3: left out a row", "line 4: left out a row", "line 5: left out a row", "A.e (avgt): left out the score, which is NaN"},
		},
	})
}
