// Package affinity places threads on CPUs. Callers lock their goroutine to its thread first.
package affinity
