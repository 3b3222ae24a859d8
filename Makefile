# Go is all that the suite needs: see the README. These targets are for its extras.

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
LINT_VERSION := 2.12.2
# Compiling the linter takes two minutes, and conda-forge has it ready.
MAMBA := $(shell command -v micromamba)
LINT := $(if $(MAMBA),$(CURDIR)/build/lint-$(LINT_VERSION)/bin/golangci-lint,go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION))
MODULES := . asm/gen bench/peers
MAVEN := mvn --batch-mode --quiet --file bench/java/pom.xml

.PHONY: test soak check-trials lint figures generate build peers peers-build rtrb openblas java java-all java-tools dist

test:
	go test ./...

# The queue's stress tests at full length. Then eight writers fill a weak map and a soft one,
# with a memory limit and without, for SOAK each.
SOAK ?= 60s
soak:
	go test ./queue -count 1 -soak
	go test ./refmap -count 1 -run Soak -v -soak $(SOAK)

# The trials of docs/check.md. They fetch public packages, and loom needs Rust's cargo.
check-trials:
	go test ./internal/check -count 1 -run 'Trial|Protocol|Fences' -trials -v
	internal/cmd/trials/public.sh weaken
	for protocol in peterson ticket seqlock deque hazard ring; do \
		cargo run --quiet --release --locked --manifest-path bench/peers/loom/Cargo.toml --target-dir build/loom $$protocol || exit 1; \
	done

$(CURDIR)/build/lint-%/bin/golangci-lint:
	micromamba create --yes --quiet --prefix $(CURDIR)/build/lint-$* --override-channels --channel conda-forge golangci-lint=$*

lint: $(if $(MAMBA),$(LINT))
	for module in $(MODULES); do (cd $$module && $(LINT) run && go build -o /dev/null ./... && go vet ./...) || exit 1; done

generate:
	go generate ./asm ./varhandle
	go run golang.org/x/tools/cmd/goimports@v0.53.0 -w bench/bench.go
	go run ./internal/cmd/generate

build:
	go build -o build/fencebench .

# ARGS takes the arguments of `fencebench run`. Debian's old OpenBLAS needs the two
# variables that are unset here on some CPUs, but they keep a new one from its best kernel.
peers: peers-build
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS=1 build/peers run --rounds 20 --benchtime 20ms $(ARGS)

include bench/peers/blas.mk

# A saved run gives the same tables on any machine, with or without the peers.
figures: build
	mkdir -p build/figures
	build/fencebench report --format json docs/runs/suite.txt > build/figures/suite.json
	build/fencebench report --format json docs/runs/go.txt docs/runs/java.txt > build/figures/java.json
	gzip -dc docs/runs/queue.txt.gz | go run ./bench/java/versus report --format json - > build/figures/jctools.json
	gzip -dc docs/runs/peers.txt.gz | go run -C bench/peers . report --format json - > build/figures/peers.json
	go run ./internal/cmd/figures build/figures README.md docs/results.md

CARGO := $(shell command -v cargo)
PEER_TAGS := $(if $(CARGO),rtrb)

# Go does not notice a change in the Rust library, so the old binary must go.
peers-build: rtrb
rtrb:
ifdef CARGO
	cargo build --quiet --release --locked --manifest-path bench/peers/rtrb/Cargo.toml --target-dir build/rtrb
	@rm -f build/peers
else
	@echo "rtrb is skipped: put Rust's cargo on PATH." >&2
endif

java: java-tools build
	$(MAVEN) package
	go run ./bench/java/versus $(ARGS) bench/java/target/benchmarks.jar

java-all: java-tools build
	$(MAVEN) package
	$(MAVEN) package -Plisting
	go run ./bench/java/versus -all $(ARGS) bench/java/target/benchmarks.jar bench/java/target/benchmarks-listing.jar

java-tools:
	@javac --release 17 -version >/dev/null 2>&1 || { echo "A JDK 17 or later is missing: put its java and javac on PATH." >&2; exit 1; }
	@command -v mvn >/dev/null || { echo "Maven is missing: put mvn on PATH." >&2; exit 1; }

# The docs link to the source, so each archive holds it beside the binary.
dist:
	@command -v zip >/dev/null || { echo "zip is missing: the Windows archives need it." >&2; exit 1; }
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=fencebench-$(VERSION)-$$os-$$arch; echo $$name; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -o dist/$$name/ \
			-ldflags "-X github.com/fencebench/fencebench/internal/measure/host.version=$(VERSION)" .; \
		git archive HEAD | tar -x -C dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
