// Package lib is another package of the module.
package lib

import "errors"

var errNegative = errors.New("negative")

var Gains = [4]int32{2, 3, 5, 7}

func Gain(v int32) int32 { return v * Gains[v&3] }

func Halve(v float64) (float64, error) {
	if v < 0 {
		return 0, errNegative
	}
	return v / 2, nil
}

type Span[T any] struct{ Lo, Hi T }
