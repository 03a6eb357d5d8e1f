package soac_test

import (
	"fmt"

	"github.com/futgen/futgen/runtimes/soac"
)

func add(a, b int) int { return a + b }

func isEven(x int) bool { return x%2 == 0 }

func ExampleIota() {
	fmt.Println(soac.Iota(4))
	// Output: [0 1 2 3]
}

func ExampleReplicate() {
	fmt.Println(soac.Replicate(3, 0.5))
	// Output: [0.5 0.5 0.5]
}

func ExampleTabulate() {
	fmt.Println(soac.Tabulate(5, func(i int) int { return 1 << i }))
	// Output: [1 2 4 8 16]
}

func ExampleMap() {
	fmt.Println(soac.Map([]int{3, 4, 6}, isEven))
	// Output: [false true true]
}

func ExampleMap2() {
	fmt.Println(soac.Map2([]int{1, 2}, []int{10, 20}, add))
	// Output: [11 22]
}

// Composing linear functions is associative, though the order matters.
func ExampleReduce() {
	type linear struct{ a, b int } // x becomes a*x + b
	then := func(f, g linear) linear { return linear{g.a * f.a, g.a*f.b + g.b} }
	fmt.Println(soac.Reduce([]linear{{2, 0}, {1, 3}, {10, 1}}, linear{1, 0}, then))
	// Output: {20 31}
}

func ExampleReduceCommutative() {
	fmt.Println(soac.ReduceCommutative([]int{1, 2, 3}, 0, add))
	// Output: 6
}

func ExampleScan() {
	fmt.Println(soac.Scan([]int{1, 2, 3, 4}, 0, add))
	// Output: [1 3 6 10]
}

func ExampleFilter() {
	fmt.Println(soac.Filter([]int{4, 1, 2, 3}, isEven))
	// Output: [4 2]
}

func ExamplePartition() {
	fmt.Println(soac.Partition([]int{4, 3, 2, 1}, isEven))
	// Output: [4 2] [3 1]
}

func ExampleScatter() {
	dst := make([]int, 4)
	soac.Scatter(dst, []int{2, -1, 0, 4}, []int{10, 20, 30, 40})
	fmt.Println(dst)
	// Output: [30 0 10 0]
}

func ExampleHist() {
	totals := []int{100, 0, 0}
	soac.Hist(totals, []int{0, 2, 3, 2, -1}, []int{1, 2, 3, 4, 5}, 0, add)
	fmt.Println(totals)
	// Output: [101 0 6]
}

func ExampleStream() {
	fmt.Println(soac.Stream([]int{1, 2, 3}, 10, func(total int, chunk []int) int { return total + soac.Reduce(chunk, 0, add) }))
	// Output: 16
}

func ExampleTranspose() {
	fmt.Println(soac.Transpose([][]int{{1, 2, 3}, {4, 5, 6}}))
	// Output: [[1 4] [2 5] [3 6]]
}

func ExampleFlatten() {
	fmt.Println(soac.Flatten([][]int{{1}, nil, {2, 3}}))
	// Output: [1 2 3]
}

func ExampleUnflatten() {
	fmt.Println(soac.Unflatten(soac.Iota(6), 2, 3))
	// Output: [[0 1 2] [3 4 5]]
}
