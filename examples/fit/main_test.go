package main

import (
	"math"
	"path/filepath"
	"testing"
)

func TestFitFindsThePeaks(t *testing.T) {
	xs, ys := measure()
	result, err := fit(xs, ys)
	if err != nil {
		t.Fatal(err)
	}
	for k, want := range truth {
		if got := result.X[k]; !(math.Abs(got-want) < 0.01) {
			t.Errorf("parameter %d is %v, want %v", k, got, want)
		}
	}
	if err := draw(filepath.Join(t.TempDir(), "fit.png"), xs, ys, result.X); err != nil {
		t.Error(err)
	}
}
