//go:build !blis

package main

const withoutBLIS = "built without BLIS; `make peers` finds it with pkg-config or installs it with micromamba"

func blisPasses(int, []float64, []float64) { panic(withoutBLIS) }

func blisVersion() string { return "BLIS" }
