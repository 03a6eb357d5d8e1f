// Decoder writes a text with a small transformer, and prints the tokens per second of the source and of the
// generated code.
//
// It shows a whole application behind one entry: the loop over layers stays Go, and the helpers that it calls are compiled.
package main

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/futgen/futgen/examples/decoder/model"
	"github.com/futgen/futgen/examples/decoder/model/gen/next"
	"github.com/futgen/futgen/examples/internal/timing"
)

// A step is the method Next, or the function that is generated from it.
type step func(m *model.Model, s *model.State, token, position int) int

func main() {
	m := model.New(model.Config{Vocabulary: 2048, Context: 96, Width: 256, Hidden: 704, Layers: 4, Heads: 4}, 1)
	var before, after []int
	slow, fast := timing.Shortest(
		func() { before = write(m, (*model.Model).Next) },
		func() { after = write(m, next.Next) },
	)
	fmt.Printf("source     %7.0f tokens/s\n", float64(m.Context)/slow)
	fmt.Printf("generated  %7.0f tokens/s  (%.1f times as fast, GOMAXPROCS=%d)\n", float64(m.Context)/fast, slow/fast, runtime.GOMAXPROCS(0))
	fmt.Printf("the text starts %v; both wrote the same %d tokens: %t\n", after[:8], m.Context, slices.Equal(before, after))
}

// write fills the model's context, starting from token 0 and always taking the likeliest.
func write(m *model.Model, next step) (text []int) {
	state, token := model.NewState(m.Config), 0
	for position := range m.Context {
		token = next(m, state, token, position)
		text = append(text, token)
	}
	return text
}
