// Package idioms holds loops as people write them.
package idioms

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"math/bits"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// Picture makes an image of the bytes.
func Picture(pix []uint8, w, h int) *image.RGBA {
	return &image.RGBA{Pix: pix, Stride: 4 * w, Rect: image.Rect(3, -2, w+3, h-2)}
}

// call parallel: Picture(Plain[uint8](4*n), cols, rows)
//
//futgen:entry
func Invert(img *image.RGBA) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ { // want "is parallel"
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ { // want "."
			c := img.RGBAAt(x, y)
			img.SetRGBA(x, y, color.RGBA{^c.R, ^c.G, ^c.B, c.A})
		}
	}
}

// call vector: Plain[uint8](4*n), Plain[uint32](n)
// call panics: Plain[uint8](max(0, 4*n-1)), Plain[uint32](max(n, 1))
//
//futgen:entry
func Pack(out []byte, words []uint32) {
	for _, w := range words { // want "parallel and vectorised"
		binary.BigEndian.PutUint32(out, bits.ReverseBytes32(w)*w)
		out = out[4:]
	}
}

// call compiled: Rows(Plain[int32](n+rows), rows, cols+1)
//
//futgen:entry
func Peaks(m [][]int32) (sum int32) {
	for _, row := range m { // want "is parallel"
		sum += slices.Max(row) // want "."
	}
	return sum
}

// call source: Plain[float64](n)
//
//futgen:entry
func Noise(x []float64) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range x { // want `the call of rand.Rand.Float64 at \S+ cannot be inlined, as it uses the field src`
		x[i] = r.Float64()
	}
}

// call vector: Wild[complex128](n), Wild[complex128](n), 2-1i
//
//futgen:entry
func Mix(z, w []complex128, k complex128) {
	for i := range z { // want "parallel and vectorised"
		z[i] *= cmplx.Conj(w[i]) - k
		z[i] = -z[i] + complex(imag(w[i]), 1.5)
	}
}

// call vector: Wild[complex64](n), Plain[complex64](n)
//
//futgen:entry
func Narrow(z, w []complex64) (same int) {
	for i := range z { // want "parallel and vectorised"
		z[i] = complex64(complex128(z[i]*w[i]) + 0.1i)
		if z[i] != w[i] {
			same++
		}
	}
	return same
}

// call vector: Small[complex128](n), Small[complex128](n)
//
//futgen:entry
func Inner(z, w []complex128) complex128 {
	var sum complex128
	for i := range z { // want "parallel and vectorised"
		sum += z[i] * w[i]
	}
	return sum
}

// call parallel: Plain[complex128](n)
//
//futgen:entry
func Turn(z []complex128) {
	for i := range z { // want "is parallel"
		z[i] = cmplx.Exp(z[i])
	}
}

// The sines within it must be Go's own, since nothing allows it an error.
//
// call parallel: Plain[float64](n)
//
//futgen:entry
func Bessel(x []float64) {
	for i := range x { // want "is parallel; not vectorised"
		x[i] = math.Jn(3, x[i]) // want "."
	}
}
