// Mandelbrot draws the Mandelbrot set as a PNG, and times the source against the generated code.
//
// It shows a nest whose innermost loop is in a helper, and ends at a different time for each pixel.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"

	"github.com/futgen/futgen/examples/internal/timing"
	"github.com/futgen/futgen/examples/mandelbrot/fractal"
	"github.com/futgen/futgen/examples/mandelbrot/fractal/gen/render"
)

// limit is the most iterations spent on a pixel. Every count up to it has a colour in a palette of 256.
const limit = 255

func main() {
	log.SetFlags(0)
	output := flag.String("o", "mandelbrot.png", "write the picture to `file`")
	flag.Parse()

	view := wholeSet(1600, 1200)
	counts := make([]int32, view.Width*view.Height)
	timing.Compare(
		func() { fractal.Render(counts, view, limit) },
		func() { render.Render(counts, view, limit) },
	)
	if err := writePNG(*output, paint(counts, view)); err != nil {
		log.Fatal(err)
	}
	fmt.Println("wrote", *output)
}

// wholeSet returns a view that spans the set from left to right, centred on the real axis.
func wholeSet(width, height int) fractal.View {
	step := 3.2 / float32(width)
	return fractal.View{Width: width, Height: height, Left: -2.3, Top: step * float32(height) / 2, Step: step}
}

// paint colours the set black, and its surroundings from deep blue to pale gold as they escape later.
func paint(counts []int32, view fractal.View) image.Image {
	palette := make(color.Palette, limit+1)
	for n := range limit {
		t := math.Log1p(float64(n)) / math.Log(limit)
		channel := func(from, to float64) uint8 { return uint8(255 * min(max((t-from)/(to-from), 0), 1)) }
		palette[n] = color.RGBA{R: channel(0.4, 0.75), G: channel(0.2, 0.95), B: channel(0, 0.6) - channel(0.55, 0.8)/2, A: 255}
	}
	palette[limit] = color.Black

	picture := image.NewPaletted(image.Rect(0, 0, view.Width, view.Height), palette)
	for i, n := range counts {
		picture.Pix[i] = uint8(n)
	}
	return picture
}

func writePNG(name string, picture image.Image) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(name, encoded.Bytes(), 0o666)
}
