package soac_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/futgen/futgen/runtimes/soac"
)

func identity(x int) int { return x }

func TestEmptyResultsAreNotNil(t *testing.T) {
	yes, no := soac.Partition(nil, isEven)
	for k, result := range [][]int{
		soac.Iota(0), soac.Replicate(0, 1), soac.Tabulate(0, identity), soac.Map(nil, identity), soac.Map2(nil, nil, add),
		soac.Scan(nil, 0, add), soac.Filter([]int{1}, isEven), yes, no, soac.Flatten[int](nil), soac.Unflatten[int](nil, 2, 0)[1],
	} {
		if result == nil || len(result) > 0 {
			t.Errorf("result %d is %#v", k, result)
		}
	}
	if soac.Transpose[int](nil) == nil || soac.Transpose([][]int{{}}) == nil || soac.Unflatten[int](nil, 0, 3) == nil {
		t.Error("a matrix without rows is nil")
	}
}

func TestNothingFoldsToTheStart(t *testing.T) {
	larger := func(a, b int) int { return max(a, b) }
	if soac.Reduce(nil, math.MinInt, larger) != math.MinInt || soac.ReduceCommutative(nil, math.MinInt, larger) != math.MinInt {
		t.Error("an empty reduction is not neutral")
	}
	if got := soac.Stream(nil, 7, func(int, []int) int { return 0 }); got != 7 {
		t.Errorf("Stream passes an empty chunk, and gives %d", got)
	}
}

func TestResultsAreFresh(t *testing.T) {
	xs := []int{2, 4, 6, 8}
	rows, columns := soac.Unflatten(xs, 2, 2), soac.Transpose([][]int{xs, xs})
	yes, _ := soac.Partition(xs, isEven)
	for _, result := range [][]int{soac.Filter(xs, isEven), yes, soac.Flatten([][]int{xs}), rows[0], columns[0]} {
		clear(result[:cap(result)])
	}
	if got := fmt.Sprint(xs, rows[1], columns[1]); got != "[2 4 6 8] [6 8] [4 4]" {
		t.Errorf("writing to results changed other slices: %s", got)
	}
}

func TestMisuseIsARuntimeError(t *testing.T) {
	one, two := make([]int, 1, 2), make([]int, 2)
	for name, call := range map[string]func(){
		"Iota":                  func() { soac.Iota(-1) },
		"Replicate":             func() { soac.Replicate(-1, 0) },
		"Tabulate":              func() { soac.Tabulate(-1, identity) },
		"Map2, shorter":         func() { soac.Map2(two, one, add) },
		"Map2, longer":          func() { soac.Map2(one, two, add) },
		"Scatter":               func() { soac.Scatter(two, one, two) },
		"Hist":                  func() { soac.Hist(two, two, one, 0, add) },
		"Transpose":             func() { soac.Transpose([][]int{one, two}) },
		"Unflatten":             func() { soac.Unflatten(two, 1, 1) },
		"Unflatten, negative":   func() { soac.Unflatten(two, -1, -2) },
		"Unflatten, no columns": func() { soac.Unflatten[int](nil, -1, 0) },
		"Unflatten, overflow":   func() { soac.Unflatten[int](nil, 4, math.MaxInt/2+1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				r := recover()
				if _, ok := r.(runtime.Error); !ok {
					t.Errorf("recovered %v", r)
				}
			}()
			call()
		})
	}
}
