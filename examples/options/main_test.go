package main

import (
	"math"
	"testing"

	"github.com/futgen/futgen/examples/options/pricing"
	"github.com/futgen/futgen/examples/options/pricing/gen/price"
)

func TestPriceAgreesWithSource(t *testing.T) {
	// Exp, Log and Erf may each differ by a few ulp, in terms of up to 150.
	const tolerance = 1e-12
	for _, n := range []int{0, 1, 7, 100, 50_003} {
		book := randomBook(n)
		calls, puts := make([]float64, n), make([]float64, n)
		wantCalls, wantPuts := make([]float64, n), make([]float64, n)
		price.Price(calls, puts, book, rate)
		pricing.Price(wantCalls, wantPuts, book, rate)
		for i, o := range book {
			if !(math.Abs(calls[i]-wantCalls[i]) <= tolerance && math.Abs(puts[i]-wantPuts[i]) <= tolerance) {
				t.Fatalf("option %d of %d, %+v: got %v and %v, want %v and %v", i, n, o, calls[i], puts[i], wantCalls[i], wantPuts[i])
			}
		}
	}
}
