//go:build !race

package rt

// ScatterGrain is Grain, for a loop whose iterations may store one value to the same element.
func ScatterGrain(n int64, work float64) int64 { return Grain(n, work) }
