// This program calls the OnDevice functions of the kernels, and prints what becomes of each call.
package main

import (
	"fmt"
	"os"
	"runtime"

	"example.com/trial/kernels/gen/device"
	"example.com/trial/kernels/gen/gather"
	"example.com/trial/kernels/gen/guarded"
	"example.com/trial/kernels/gen/hash"
	"example.com/trial/kernels/gen/late"
	"example.com/trial/kernels/gen/levels"
	"example.com/trial/kernels/gen/pointed"
	"example.com/trial/kernels/gen/positive"
	"example.com/trial/kernels/gen/scaled"
	"example.com/trial/kernels/gen/shifted"
	"example.com/trial/kernels/gen/squared"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func up[T any](s ...T) device.Slice[T] { return must(device.Upload(s)) }

func panics(f func()) (what string) {
	defer func() {
		r := recover()
		if _, isFault := r.(runtime.Error); isFault {
			r = "a run-time error"
		}
		what = fmt.Sprint(r)
	}()
	f()
	return ""
}

func main() {
	x, y, pixels := up[int32](1, 2, 3), up[int32](10, 20, 30), up(make([]uint8, 1000)...)
	y = must(guarded.GuardedOnDevice(x, y))
	halves, one := up[float32](0.5, 1.5), up[int32](50)

	fmt.Fprintln(os.Stderr, "resident")
	y = must(guarded.GuardedOnDevice(x, y))
	blacks := must(levels.LevelsOnDevice(pixels))[0]
	doubles, triples := must(scaled.ScaledOnDevice(halves, 2)), must(scaled.ScaledOnDevice(x, 3))
	shifted.ShiftedOnDevice(halves, doubles)
	fmt.Fprintln(os.Stderr, "resident")

	fmt.Println(must(y.Download()), blacks)
	fmt.Println(shifted.ShiftedOnDevice(one, one), must(doubles.Download()), must(triples.Download()), must(one.Download()))
	must(pointed.PointedOnDevice(up[int32](1), one))
	fmt.Println(must(one.Download()))
	squares := up(7, 7, 7, 7, 7)
	fmt.Println(must(squared.SquaredOnDevice(squares, up(2, -1, 3, 4, 5))), must(squares.Download()))
	fmt.Println(panics(func() { guarded.GuardedOnDevice(x, up[int32](1)) }))
	fmt.Println(panics(func() { gather.GatherOnDevice(y, x, up(0, 3, 1)) }))
	fmt.Println(panics(func() { late.LateOnDevice(x, y, 1) }))
	fmt.Println(must(must(positive.PositiveOnDevice(up(7), up[float32](1, -1, 2))).Download()))
	fmt.Println(must(hash.HashOnDevice(up[uint32](1, 2))))
	pixels.Free()
	_, err := levels.LevelsOnDevice(pixels)
	fmt.Println(err != nil)
}
