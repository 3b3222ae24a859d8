package host

import (
	"math"
	"testing"
	"testing/fstest"
)

func files(namesAndTexts ...string) fstest.MapFS {
	root := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		root[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1] + "\n")}
	}
	return root
}

func TestQuota(t *testing.T) {
	const own, groups = "proc/self/cgroup", "sys/fs/cgroup/"
	for name, c := range map[string]struct {
		root fstest.MapFS
		want float64
	}{
		"no control groups": {files(), math.Inf(1)},
		"no limit":          {files(own, "0::/", groups+"cpu.max", "max 100000"), math.Inf(1)},
		"a container":       {files(own, "0::/", groups+"cpu.max", "50000 100000"), 0.5},
		"a group above":     {files(own, "0::/a/b", groups+"a/cpu.max", "150000 100000", groups+"a/b/cpu.max", "max 100000"), 1.5},
		"version 1":         {files(own, "3:cpu,cpuacct:/x\n0::/", groups+"cpu/cpu.cfs_quota_us", "25000", groups+"cpu/cpu.cfs_period_us", "100000"), 0.25},
		"version 1, none":   {files(own, "3:cpu:/", groups+"cpu/cpu.cfs_quota_us", "-1", groups+"cpu/cpu.cfs_period_us", "100000"), math.Inf(1)},
	} {
		if got := quota(c.root); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOneThreadOfEachCoreSharesNothing(t *testing.T) {
	siblings := func(cpu string) string { return "sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list" }
	root := files(siblings("0"), "0,2", siblings("1"), "1,3", siblings("2"), "0,2", siblings("3"), "1,3")
	if shareACore(root, []int{0, 1}) || !shareACore(root, []int{0, 1, 2}) || shareACore(files(), []int{0, 1}) {
		t.Error("only CPUs 0 and 2 together should count as sharing a core")
	}
}
