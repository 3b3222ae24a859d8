package jmh

import (
	"strings"
	"testing"
)

func matches(javaName, goName string) bool {
	var ports Ports
	ports.Add(goName, "")
	return ports.Of(javaName) != nil
}

func TestNamingRule(t *testing.T) {
	for _, c := range []struct {
		java, port string
		want       bool
	}{
		{"DAXPYAlignment.daxpy/offset=0/size=1000", "Daxpy/impl=auto/size=1000/offset=0", true},
		{"DAXPYAlignment.daxpy/offset=0/size=1000", "Daxpy/impl=auto/size=10000/offset=0", false},
		{"DAXPYAlignment.daxpy/offset=0/size=1000", "Daxpy/size=1000", false},
		{"DAXPYAlignment.daxpy/size=1000", "DaxpyLimit/size=1000", false},
		{"VarHandleMarkHolderBenchmark.link", "Marks/op=link/mode=release", true},
		{"VarHandleMarkHolderBenchmark.link", "Marks/mode=link", false},
		{"Holder.start_nameTag", "Marks/op=startnametag", true},
		{"MapBenchmark.get", "MapGet", true},
		{"org.a.Outer.MapBench.get", "Map_Get/n=1", true},
		{"Map.get", "MapGet", true},
		{"MapTest.get", "MapGet", false},
		{"A.b/max_Size=1", "B/maxsize=1", true},
		{"A.b/s=Hello%20World", "B/s=Hello_World", true},
		{"A.b/s=HELLO", "B/s=hello", false},
		{"A.b/n=%2D4", "B/n=-4", true},
		{"A._", "B", false},
	} {
		if got := matches(c.java, c.port); got != c.want {
			t.Errorf("matches(%q, %q) = %v", c.java, c.port, got)
		}
	}
}

func TestRename(t *testing.T) {
	ports := new(Ports)
	for _, name := range []string{"Get/impl=a", "Get/impl=b", "Put"} {
		ports.Add(name, "-8")
	}
	ports.Add("Map/op=clear", "")
	im, err := read(strings.NewReader(`
A.get avgt 1.000 ns/op
A.get thrpt 0.500 ops/ns
A.put avgt 3.000 ns/op
B.put avgt 4.000 ns/op
A.clear avgt 5.000 ns/op
A.size avgt 6.000 ns/op
`), "java.txt")
	if err != nil {
		t.Fatal(err)
	}
	if err := im.Rename(ports, "go.txt"); err != nil {
		t.Fatal(err)
	}
	const want = `Get/impl=a-8 avgt 1: 1 ns/op
Get/impl=b-8 avgt 1: 1 ns/op
Get/impl=a-8 thrpt 1: 2 ns/op
Get/impl=b-8 thrpt 1: 2 ns/op
A.put avgt 1: 3 ns/op
B.put avgt 1: 4 ns/op
Map/op=clear avgt 1: 5 ns/op
A.size avgt 1: 6 ns/op`
	if got := brief(im); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	const warnings = "go.txt: Put-8 has no Java partner, because several match it: A.put, B.put\ngo.txt: no case matches A.size, which keeps its name"
	if got := strings.Join(im.Warnings, "\n"); got != warnings {
		t.Errorf("got warnings\n%s", got)
	}
}
