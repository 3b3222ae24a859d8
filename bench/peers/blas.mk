# Builds the peers with the BLAS libraries that can be found. The root Makefile includes this.

BLAS := $(CURDIR)/build/blas

# Each library's name is its name for pkg-config, and its build tag.
peers-build: export PKG_CONFIG_PATH := $(BLAS)/lib/pkgconfig:$(BLAS)/share/pkgconfig:$(PKG_CONFIG_PATH)
peers-build: openblas
	@tags="$(PEER_TAGS)"; rpaths=; for library in openblas blis; do \
		if pkg-config --exists $$library; then \
			tags="$$tags $$library"; rpaths="$$rpaths -Wl,-rpath,$$(pkg-config --variable=libdir $$library)"; \
		else \
			echo "$$library is skipped: install pkg-config, and either micromamba or the library's development package." >&2; \
		fi; \
	done; \
	CGO_LDFLAGS="$$CGO_LDFLAGS $$rpaths" go build -C bench/peers -tags "$$tags" -o ../../build/peers .

openblas:
	@if [ ! -d "$(BLAS)" ] && command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix "$(BLAS)" --override-channels --channel conda-forge openblas=0.3.34 blis=2.0; \
	fi
