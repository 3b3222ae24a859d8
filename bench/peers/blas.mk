# Builds the peers with the BLAS libraries that can be found. The root Makefile includes this.

OPENBLAS := $(CURDIR)/build/openblas

peers-build: export PKG_CONFIG_PATH := $(OPENBLAS)/lib/pkgconfig:$(PKG_CONFIG_PATH)
peers-build: openblas
	@if pkg-config --exists openblas; then \
		CGO_LDFLAGS="-Wl,-rpath,$$(pkg-config --variable=libdir openblas)" go build -C bench/peers -tags openblas -o ../../build/peers .; \
	else \
		echo "OpenBLAS is skipped: install pkg-config, and either micromamba or OpenBLAS's development package." >&2; \
		go build -C bench/peers -o ../../build/peers .; \
	fi

openblas:
	@if [ ! -d "$(OPENBLAS)" ] && command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix "$(OPENBLAS)" --override-channels --channel conda-forge openblas=0.3.34; \
	fi
