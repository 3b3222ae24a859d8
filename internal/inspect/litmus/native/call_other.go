//go:build !amd64 || !unix || !gc || purego

package native

import "errors"

var errNoCode = errors.New("this build cannot run a test's instructions; use x86-64 with Linux, macOS or a BSD, and no purego tag")

func load([]byte) (mapped []byte, release func(), err error) { return nil, nil, errNoCode }

func call(*byte, *Line) { panic(errNoCode) }
