// Package examples holds programs that use futgen, each with its generated output checked in:
//
//   - decoder runs a small transformer, with one entry for the whole step and its helpers;
//   - mandelbrot draws a picture, with a loop that ends at a different time for each pixel;
//   - options prices share options, with structs and the functions of package math;
//   - signal cleans up measurements, with functions that each allocate their result;
//   - similarity searches embeddings, with a method and sums.
//
// From the root of the module, go run ./examples/NAME runs one, and go generate ./examples/... refreshes all their output.
// The folder fit is a module of its own, which fits a model with gonum and a generated gradient.
// The folder gradients times gradients on one core and on two.
// The folder products spells the matrix product in many ways, with a script that times each.
// The folder bench holds the scoreboard, which times futgen against other compilers.
package examples

//go:generate go -C fit generate ./...
