package rt

import (
	"reflect"
	"unsafe"
)

// Is reports whether T holds the same numbers as N, a numeric type of a fixed size, and so can use N's kernels.
func Is[T, N any]() bool {
	return unsafe.Sizeof(*new(T)) == unsafe.Sizeof(*new(N)) && family(reflect.TypeFor[T]().Kind()) == family(reflect.TypeFor[N]().Kind())
}

// family returns one kind for all signed integers, and one for all unsigned ones.
func family(k reflect.Kind) reflect.Kind {
	switch {
	case reflect.Int <= k && k <= reflect.Int64:
		return reflect.Int
	case reflect.Uint <= k && k <= reflect.Uintptr:
		return reflect.Uint
	}
	return k
}

// Cast converts between two types of which [Is] holds. A constraint need not allow that to a conversion.
func Cast[To, From any](v From) To { return *(*To)(unsafe.Pointer(&v)) }
