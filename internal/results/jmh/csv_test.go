package jmh

import (
	"strings"
	"testing"
)

const (
	csvHeader  = "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit\n"
	scsvHeader = "Benchmark;Mode;Threads;Samples;Score;Score Error (99.9%);Unit\n"
)

func TestCSV(t *testing.T) {
	const small, large = "A.b avgt 1: 1.234 ns/op", "A.b avgt 1: 1234 ns/op"
	checkExamples(t, []example{
		{
			name: "before version 1.0",
			in:   `"Benchmark","Mode","Threads","Samples","Mean","Mean Error (99.9%)","Unit"` + "\n" + `"A.b","avgt",1,5,1.5,0.25,"ns/op"`,
			want: "A.b avgt 1: 1.5 ns/op 0.25 error-ns/op",
		},
		{name: "a later row has groups", in: csvHeader + `A.b,avgt,1,5,"1,234",,ns/op` + "\n" + `A.c,avgt,1,5,"1,000,000",,ns/op`, want: large + "\nA.c avgt 1: 1000000 ns/op"},
		{name: "the error has a point", in: csvHeader + `A.b,avgt,1,5,"1,234",0.5,ns/op`, want: large + " 0.5 error-ns/op"},
		{name: "the error has a comma", in: csvHeader + `A.b,avgt,1,5,"1,234","0,500",ns/op`, want: small + " 0.5 error-ns/op"},
		{name: "the count has groups", in: csvHeader + `A.b,avgt,1,"14,670","1,234",NaN,ns/op`, want: large},
		{name: "the header has a point", in: csvHeader + `A.b,avgt,1,5,1.234,NaN,ns/op`, want: small},
		{name: "the header has a comma", in: strings.Replace(scsvHeader, "99.9", "99,9", 1) + `A.b;avgt;1;5;1,234;NaN;ns/op`, want: small},
		{name: "points group", in: scsvHeader + `A.b;avgt;1;5;1.234;1.000,5;ns/op`, want: large + " 1000.5 error-ns/op"},
		{name: "spaces group", in: scsvHeader + "A.b;avgt;1;5;1\u202f234,0;;ns/op", want: large},
		{name: "an exponent", in: scsvHeader + `A.b;avgt;1;5;1,234E+03;;ns/op`, want: large},
		{
			name: "rearranged in a spreadsheet",
			in: "sep=;\nMy results;;\n;unit;SCORE;Param: z;Mode;Benchmark;Param: a;Notes\n;;;;;;\n" +
				";B/op;16,0;1;avgt;A.b:gc.alloc.rate.norm;2\n;ns/op;1,5;1;avgt;A.b;2;fast\n;;1,5;;;Total",
			want: "A.b/a=2/z=1 avgt 1: 1.5 ns/op 16 B/op",
		},
		{
			name: "a value with quotes and a line break",
			in:   strings.Replace(csvHeader, "\n", ",Param: s\n", 1) + "A.b,avgt,1,5,1.5,,ns/op,\"x,\"\"\ny\"",
			want: `A.b/s=x,"%0Ay avgt 1: 1.5 ns/op`,
		},
		{
			name:     "damaged cells",
			in:       csvHeader + "A.b,avgt,two,5,1.234,3%,ns/op\nA.c,mean,1,5,1.5,,ns/op",
			want:     small,
			warnings: []string{`the error of A.b, because "3%"`, `the threads of A.b, because "two"`, `the mode "mean"`},
		},
		{
			name:     "unusable scores",
			in:       csvHeader + "A.a,avgt,1,5,1,,ns/op\nA.b,avgt,1,5,#VALUE!,,ns/op\nA.c,avgt,1,5,0,0,s/op\nA.d,avgt,1,5,2,,laps\nA.e,avgt,1,5,-2,,s/op",
			want:     "A.a avgt 1: 1 ns/op",
			warnings: []string{`line 3: left out A.b, whose score "#VALUE!"`, "which is 0 s/op", `"laps" is no unit`, "which is -2"},
		},
	})
}

const jsonResultText = `{"benchmark": "p.A.b", "mode": "avgt", "primaryMetric": {"score": 3, "scoreError": 1, "scoreUnit": "ns/op", "rawData": [[2], [4]]}}`

func TestJSON(t *testing.T) {
	const both = "A.b avgt 1: 2 ns/op\nA.b avgt 1: 4 ns/op"
	const twice = both + "\nA.b avgt 2: 2 ns/op\nA.b avgt 2: 4 ns/op"
	array := "[" + jsonResultText + "]\n"
	checkExamples(t, []example{
		{name: "joined files", in: array + array, want: twice},
		{name: "bare results", in: jsonResultText + "\n" + jsonResultText, want: twice},
		{name: "in Markdown", in: "# Results\n```json\n" + array + "```\n", want: both},
		{
			name: "an iteration without a collection",
			in: strings.Replace(array, `"mode"`, `"secondaryMetrics": {"gc.count": {"scoreUnit": "counts", "rawData": [[0], [1]]}, `+
				`"gc.time": {"scoreUnit": "ms", "rawData": [[], [9]]}}, "mode"`, 1),
			want: "A.b avgt 1: 2 ns/op 0 gc.count-counts\nA.b avgt 1: 4 ns/op 1 gc.count-counts 9 gc.time-ms",
		},
		{
			name:     "a result that some iteration lacks",
			in:       strings.Replace(array, `"mode"`, `"secondaryMetrics": {"x": {"score": 8, "scoreUnit": "B", "rawData": [[9]]}}, "mode"`, 1),
			want:     "A.b avgt 1: 2 ns/op 8 x-B\nA.b avgt 1: 4 ns/op",
			warnings: []string{"some iterations lack x"},
		},
		{name: "no raw data", in: strings.Replace(array, "[[2], [4]]", "[]", 1), want: "A.b avgt 1: 3 ns/op 1 error-ns/op"},
		{
			name: "histograms",
			in:   strings.Replace(array, `"rawData": [[2], [4]]`, `"rawDataHistogram": [[[[1, 3], [5, 1]], [[4, 9]]]]`, 1),
			want: both,
		},
		{
			name:     "not numbers",
			in:       strings.Replace(array, "[[2], [4]]", `[[2, "NaN"], ["+INF", 4]]`, 1),
			want:     both,
			warnings: []string{"left out the score in 2 of 4 iterations, where it is NaN"},
		},
		{
			name: "values that benchstat would misread",
			in:   strings.Replace(array, `"mode"`, `"params": {"z": -4, "a": "x/y %\u001b\u202e"}, "mode"`, 1),
			want: strings.ReplaceAll(both, "A.b", "A.b/a=x%2Fy%20%25%1B%E2%80%AE/z=%2D4"),
		},
		{
			name: "within a log",
			in:   logHeader("p.A.b") + "Iteration   1: \n" + array + "7.000 ns/op",
			want: "A.b avgt 1: 7 ns/op\n" + strings.ReplaceAll(both, "avgt 1", "avgt 2"),
		},
	})
}
