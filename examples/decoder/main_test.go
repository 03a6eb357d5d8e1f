package main

import (
	"slices"
	"testing"

	"github.com/futgen/futgen/examples/decoder/model"
	"github.com/futgen/futgen/examples/decoder/model/gen/next"
)

// Sums are regrouped, so the logits differ in their last bits. With these seeds no two of the best are that close.
func TestBothWriteTheSameText(t *testing.T) {
	for seed, config := range []model.Config{
		{Vocabulary: 1024, Context: 40, Width: 128, Hidden: 352, Layers: 2, Heads: 4},
		{Vocabulary: 101, Context: 70, Width: 39, Hidden: 83, Layers: 3, Heads: 3},
	} {
		m := model.New(config, uint64(seed))
		got, want := write(m, next.Next), write(m, (*model.Model).Next)
		if !slices.Equal(got, want) {
			t.Errorf("%+v:\ngot  %v\nwant %v", config, got, want)
		}
		if different := len(slices.Compact(slices.Sorted(slices.Values(want)))); different < 10 {
			t.Errorf("%+v: a text of %d different tokens shows too little", config, different)
		}
	}
}
