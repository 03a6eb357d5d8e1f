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

func free(values []any) {
	for _, value := range values {
		if s, ok := value.(resident); ok {
			s.Free()
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
