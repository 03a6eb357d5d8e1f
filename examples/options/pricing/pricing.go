// Package pricing values European options with the Black-Scholes formula.
package pricing

import "math"

//go:generate go tool futgen

// An Option is the right to trade a share at a fixed price on a fixed day.
type Option struct {
	Spot       float64 // the share's price today
	Strike     float64 // the fixed price
	Years      float64 // the time until the fixed day
	Volatility float64 // the yearly standard deviation of the share's return
}

// Price stores in calls and puts the value of the right to buy and to sell, for each option in book.
// Money earns the given rate of interest, compounded continuously.
//
//futgen:entry
func Price(calls, puts []float64, book []Option, rate float64) {
	for i, o := range book {
		spread := o.Volatility * math.Sqrt(o.Years)
		discounted := o.Strike * math.Exp(-rate*o.Years)
		d := math.Log(o.Spot/discounted)/spread + spread/2
		call := o.Spot*normalCDF(d) - discounted*normalCDF(d-spread)
		calls[i], puts[i] = call, call-o.Spot+discounted
	}
}

// normalCDF returns the probability that a standard normal variable is below x.
func normalCDF(x float64) float64 {
	return (1 + math.Erf(x/math.Sqrt2)) / 2
}
