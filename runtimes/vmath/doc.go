// Package vmath holds the math functions that the compiler inlines into vector
// kernels. Each is scalar Go that describes one lane.
//
// F64 stands for math.F, and F32 for float32(math.F(float64(x))). The
// transcendental functions are within 2 ulp of the true value for every
// argument, and have the special cases of package math. Round, Max, Min, Dim,
// Mod and the bit counts equal their namesakes, up to the sign and payload of
// a NaN.
//
// # The subset
//
// The code uses scalars, constants, if and switch, calls within the package,
// and those functions of package math that are an instruction or two. It has
// no tables, loops, package variables or generics. The compiler replaces
// fma32 by the instruction.
//
// # The cost model
//
// A small if becomes a blend. One with more than a dozen operations becomes a
// branch that is skipped when no lane takes it, so rare work hides behind one
// cheap test. The common path runs on every lane, whatever it holds, and the
// rare path overrides its result.
//
// A kernel never fuses x*y + z, but Go may. A product that feeds a sum is
// therefore either an explicit FMA or wrapped in a conversion, and the results
// are the same on every architecture.
//
// # The polynomials
//
// All are minimax fits, whose coefficients were rounded one at a time from the
// lowest, with the others fitted again after each. The error that a comment
// states is that of the fit alone, relative to the function's result. Long
// polynomials run as two chains, of the even and the odd terms, to halve their
// latency. Those of the inverse functions and of the tangent pair neighbouring
// terms instead, which rounds less when the coefficients fall slowly.
package vmath
