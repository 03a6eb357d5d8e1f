package main

import (
	"reflect"

	"github.com/futgen/futgen/examples/bench/kernels"
	"github.com/futgen/futgen/examples/bench/kernels/gen/device"
)

// call returns the results of a function, and panics with its error if it has one.
func call(function any, args []any) (results []any) {
	var values []reflect.Value
	for _, arg := range args {
		values = append(values, reflect.ValueOf(arg))
	}
	for _, result := range reflect.ValueOf(function).Call(values) {
		if result.Type() != reflect.TypeFor[error]() {
			results = append(results, result.Interface())
		} else if !result.IsNil() {
			panic(result.Interface())
		}
	}
	return results
}

// resident is any device.Slice.
type resident interface{ Free() }

// upload replaces each slice among values with a device.Slice.
func upload(values []any) []any {
	for i, value := range values {
		switch s := value.(type) {
		case []uint8:
			values[i] = must(device.Upload(s))
		case []int32:
			values[i] = must(device.Upload(s))
		case []float32:
			values[i] = must(device.Upload(s))
		case []float64:
			values[i] = must(device.Upload(s))
		case []kernels.Vec:
			values[i] = must(device.Upload(s))
		case []kernels.Body:
			values[i] = must(device.Upload(s))
		}
	}
	return values
}

// startDriver spares the calls under FUTGEN_DEVICE=auto from having to pay for that.
func startDriver() { must(device.Upload([]int32{0})).Free() }

func free(values []any) {
	for _, value := range values {
		if s, ok := value.(resident); ok {
			s.Free()
		}
	}
}

// outputs turns arguments and results into the slices that package cases compares.
func outputs(values []any) (flat []any) {
	for _, value := range values {
		if _, ok := value.(resident); ok {
			value = call(reflect.ValueOf(value).MethodByName("Download").Interface(), nil)[0]
		}
		switch v := value.(type) {
		case []kernels.Vec, []kernels.Body:
			flat = append(flat, view[float32](v))
		case []uint8, []int32, []int, []float32, []float64:
			flat = append(flat, v)
		case [256]int:
			flat = append(flat, v[:])
		case float32:
			flat = append(flat, []float32{v})
		}
	}
	return flat
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
