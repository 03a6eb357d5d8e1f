package check

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"reflect"
	"strings"
	"unsafe"
)

// A difference is one between an outcome and the source's.
type difference struct {
	path      []step        // to where it is; valid until the next difference is asked for
	got, want reflect.Value // the variables that differ, unless it is about a panic
	problem   string        // what is wrong, unless it is their values
	inSlice   bool          // they are elements of a slice, or parts of such
}

// A step leads to a named part, or else to an element.
type step struct {
	name  string
	index int
}

func (d difference) String() string {
	var text strings.Builder
	for _, s := range d.path {
		if text.WriteString(s.name); s.name == "" {
			fmt.Fprintf(&text, "[%d]", s.index)
		}
	}
	if d.problem != "" {
		return text.String() + d.problem
	}
	return fmt.Sprintf("%s is %v, not %v", &text, d.got, d.want)
}

// differences yields those of the results, and then those of the arguments. The receiver is argument 1.
func differences(got, want outcome) iter.Seq[difference] {
	return func(yield func(difference) bool) {
		switch {
		case got.panicked && !want.panicked:
			yield(difference{problem: fmt.Sprintf("it panics with %q, and the source does not", fmt.Sprint(got.panic))})
		case want.panicked && !got.panicked:
			yield(difference{problem: fmt.Sprintf("it returns, and the source panics with %q", fmt.Sprint(want.panic))})
		case !got.panicked:
			c := &comparison{got: got.memory, want: want.memory, yield: yield, seen: map[[2]span]bool{}}
			_ = c.lists("result", got.results, want.results) && c.lists("argument", got.memory.arguments(), want.memory.arguments())
		}
	}
}

// A comparison walks two outcomes side by side. Its methods report whether it is to go on.
type comparison struct {
	got, want *memory
	yield     func(difference) bool
	path      []step
	seen      map[[2]span]bool
}

func (c *comparison) lists(noun string, got, want []reflect.Value) bool {
	for k := range want {
		if !c.part(step{name: fmt.Sprint(noun, " ", k+1)}, got[k], want[k], false) {
			return false
		}
	}
	return true
}

func (c *comparison) part(s step, got, want reflect.Value, inSlice bool) bool {
	c.path = append(c.path, s)
	goOn := c.values(got, want, inSlice)
	c.path = c.path[:len(c.path)-1]
	return goOn
}

func (c *comparison) values(got, want reflect.Value, inSlice bool) bool {
	same := true
	switch want.Kind() {
	case reflect.Pointer, reflect.Slice:
		if problem := c.references(got, want); problem != "" {
			return c.yield(difference{c.path, got, want, problem, inSlice})
		}
		return c.targets(got, want)
	case reflect.Array:
		return c.elements(got, want, inSlice)
	case reflect.Struct:
		for k := range want.NumField() {
			if name := want.Type().Field(k).Name; name != "_" && !c.part(step{name: "." + name}, got.Field(k), want.Field(k), inSlice) {
				return false
			}
		}
	case reflect.Float32, reflect.Float64:
		same = sameFloat(got.Float(), want.Float())
	case reflect.Complex64, reflect.Complex128:
		same = sameFloat(real(got.Complex()), real(want.Complex())) && sameFloat(imag(got.Complex()), imag(want.Complex()))
	case reflect.Interface:
		same = got.IsNil() == want.IsNil()
	case reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
	default:
		same = got.Equal(want)
	}
	return same || c.yield(difference{c.path, got, want, "", inSlice})
}

func sameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// references says how two pointers or slices differ, apart from what they refer to.
func (c *comparison) references(got, want reflect.Value) string {
	isSlice := want.Kind() == reflect.Slice
	gotAt, _ := c.got.locate(got.UnsafePointer())
	wantAt, _ := c.want.locate(want.UnsafePointer())
	switch {
	case got.IsNil() != want.IsNil():
		return fmt.Sprintf(" == nil is %t, not %t", got.IsNil(), want.IsNil())
	case isSlice && got.Len() != want.Len():
		return fmt.Sprintf(" has length %d, not %d", got.Len(), want.Len())
	case gotAt != wantAt && want.Type().Elem().Size() > 0 && (!isSlice || want.Len() > 0):
		return " does not share the same memory with the arguments"
	}
	return ""
}

// targets compares what two pointers, or two slices of the same length, refer to.
func (c *comparison) targets(got, want reflect.Value) bool {
	gotSpan, _ := targetOf(got)
	wantSpan, ok := targetOf(want)
	if !ok || c.seen[[2]span{gotSpan, wantSpan}] {
		return true
	}
	c.seen[[2]span{gotSpan, wantSpan}] = true
	if want.Kind() == reflect.Pointer {
		return c.values(got.Elem(), want.Elem(), false)
	}
	return c.elements(got, want, true)
}

func (c *comparison) elements(got, want reflect.Value, inSlice bool) bool {
	elem, n := want.Type().Elem(), want.Len()
	start := func(v reflect.Value) unsafe.Pointer { return v.Index(0).Addr().UnsafePointer() }
	if size := uintptr(n) * elem.Size(); size == 0 || !hasPointers(elem) && bytes.Equal(bytesAt(start(got), size), bytesAt(start(want), size)) {
		return true
	}
	for k := range n {
		if !c.part(step{index: k}, got.Index(k), want.Index(k), inSlice) {
			return false
		}
	}
	return true
}
