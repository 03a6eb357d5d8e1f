package soac

// futgen knows the functions in this file by name, and gives each the meaning in its comment.

// associative is op(a, b), where any run of applications may be regrouped, starting from neutral.
func associative[T any](op func(T, T) T, neutral, a, b T) T { return op(a, b) }

// commutative is associative, where the operands may also be reordered.
func commutative[T any](op func(T, T) T, neutral, a, b T) T { return op(a, b) }

// scatter is a store that other iterations may repeat, with the same value.
func scatter[T any](p *T, v T) { *p = v }

// require is a run-time check.
func require(ok bool, cause string) {
	if !ok {
		panic(fault(cause))
	}
}

// A fault is a runtime.Error, as an index out of range is, so that fusion may change which of the two comes first.
type fault string

func (f fault) Error() string { return "runtime error: " + string(f) }
func (fault) RuntimeError()   {}
