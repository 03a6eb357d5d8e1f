// Options prices a million share options, and times the source against the generated code.
//
// It shows a loop over a slice of structs, whose calls to math.Exp, math.Log and math.Erf become vector code.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/futgen/futgen/examples/internal/timing"
	"github.com/futgen/futgen/examples/options/pricing"
	"github.com/futgen/futgen/examples/options/pricing/gen/price"
)

const rate = 0.03

func main() {
	book := randomBook(1_000_000)
	calls, puts := make([]float64, len(book)), make([]float64, len(book))
	timing.Compare(
		func() { pricing.Price(calls, puts, book, rate) },
		func() { price.Price(calls, puts, book, rate) },
	)

	fmt.Printf("\nThe first of %d options:\n", len(book))
	fmt.Println("    spot  strike   years  volatility    call     put")
	for i, o := range book[:5] {
		fmt.Printf("%8.2f%8.2f%8.2f%12.2f%8.2f%8.2f\n", o.Spot, o.Strike, o.Years, o.Volatility, calls[i], puts[i])
	}
}

// randomBook returns n options, the same on every run.
func randomBook(n int) []pricing.Option {
	rng := rand.New(rand.NewPCG(1, 2))
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }
	book := make([]pricing.Option, n)
	for i := range book {
		book[i] = pricing.Option{Spot: between(50, 150), Strike: between(50, 150), Years: between(0.25, 5), Volatility: between(0.1, 0.6)}
	}
	return book
}
