// Importing calls its own output, which cannot import it back.
package main

import (
	"fmt"

	"example.com/trial/importing/gen/total"
	"github.com/futgen/futgen/generator/trial/probe"
)

const bias = 2

func sum[T int32 | int64](x []T) (s T) {
	for _, v := range x {
		s += v + bias
	}
	return s
}

//futgen:entry
func Total(x []int32) int32 { return sum(x) }

func main() { fmt.Println(total.Total(make([]int32, 1000)), probe.Take().Assembly > 0) }
