#!/usr/bin/env bash
# Tries the tools on other people's code, for docs/check.md and docs/compare.md. Run it from the module's root.
# Usage: public.sh weaken|fastjson|forty
set -euo pipefail
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/fencebench" .
PATH=$work:$PATH
cd "$work"

fetch() { cp -r "$(go mod download -json "$1" | sed -n 's/.*"Dir": "\(.*\)".*/\1/p')" repo && chmod -R u+w repo && cd repo; }
commit() { git init -q && git add . && git -c user.name=trial -c user.email=trial@example.com commit -qm base; }
gate() {
  local start=$SECONDS status=0
  fencebench compare --base HEAD "$@" 2>/dev/null || status=$?
  echo "status $status after $((SECONDS - start)) s"
}

case $1 in
weaken)
  fetch github.com/puzpuzpuz/xsync/v4@v4.5.0
  cat >small_test.go <<'GO'
package xsync

import "testing"

func passThree(t *testing.T, put func(int) bool, take func() (int, bool)) {
	go func() {
		for i := range 3 {
			for !put(i) {
			}
		}
	}()
	for want := 0; want < 3; {
		if got, ok := take(); ok && got != want {
			t.Fatalf("got %d, want %d", got, want)
		} else if ok {
			want++
		}
	}
}

// Its own benchmark of this can hang, since it may drop its last message.
func BenchmarkSPSCQueueStream(b *testing.B) {
	q := NewSPSCQueue[int](1000)
	go func() {
		for i := range b.N {
			for !q.TryEnqueue(i) {
			}
		}
	}()
	for left := b.N; left > 0; {
		if _, ok := q.TryDequeue(); ok {
			left--
		}
	}
}

func TestSmallSPSC(t *testing.T) { q := NewSPSCQueue[int](2); passThree(t, q.TryEnqueue, q.TryDequeue) }
func TestSmallMPMC(t *testing.T) { q := NewMPMCQueue[int](2); passThree(t, q.TryEnqueue, q.TryDequeue) }
GO
  go mod edit -replace "github.com/fencebench/fencebench=$root" && go get github.com/fencebench/fencebench@v0.0.0
  commit
  fencebench weaken --run TestSmall --diff | git apply
  go test -vet=off -run Queue . # vet dislikes one of its old tests
  gate --bench 'SPSCQueueStream|MPMCQueue$' --time 12s
  ;;
fastjson)
  fetch github.com/valyala/fastjson@v1.6.4
  commit
  sed -i '1i // A comment.\n' parser.go
  gate --fail-above 3% --budget 5m ./... | tail -n 5
  # Reading the input once more, a byte in every few, makes the parser about a tenth slower.
  sed -i 's/^func (p \*Parser) Parse(s string).*/&\n\tfor i := 0; i < len(s); i += 28 {\n\t\tplanted = planted*31 + s[i]\n\t}/; $a var planted byte' parser.go
  gate --fail-above 3% --budget 5m ./...
  ;;
forty)
  mkdir repo && cd repo && go mod init example.com/forty
  for package in a:13 b:13 c:13 d:1; do
    name=${package%:*} && mkdir "$name"
    printf 'package p\n\nvar Sink uint64\n\nfunc Work() {\n\tx := Sink | 1\n\tfor range 1000 {\n\t\tx = x*x + 1\n\t}\n\tSink = x\n}\n' >"$name/work.go"
    printf 'package p\n\nimport "testing"\n' >"$name/work_test.go"
    seq -f 'func Benchmark%g(b *testing.B) { for b.Loop() { Work() } }' "${package#*:}" >>"$name/work_test.go"
  done
  commit
  sed -i '1i // A comment.\n' a/work.go
  sed -i s/1000/1100/ d/work.go
  gate --fail-above 3% ./... | tail -n 9
  ;;
esac
