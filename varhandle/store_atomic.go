//go:build !(amd64 && gc && !race && !purego && (!go1.28 || fencebench_native))

package varhandle

const native = false
