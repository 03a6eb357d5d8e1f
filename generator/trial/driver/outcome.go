package driver

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

// An Outcome is all that can be seen after a call.
type Outcome struct {
	Panic         string // empty if it returned
	Args, Results []reflect.Value
	Memory        []reflect.Value // the slices that the arguments were cut from

	placement int // decides which end of each slice has the guard page
	rooms     []room
	variables []int // the indices in Memory of those that are watched
}

// RuntimeFault is the Panic of any [runtime.Error].
const RuntimeFault = "a runtime error"

// current is the outcome of the call that is making its arguments.
var current *Outcome

// Observe runs call, which makes its arguments with this package and records in the outcome what it passes and gets.
// Placements that differ by one put the guard pages at opposite ends.
func Observe(placement int, call func(*Outcome)) (o *Outcome) {
	o = &Outcome{placement: placement}
	current = o
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtime.Error:
			o.Panic = RuntimeFault
		default:
			o.Panic = fmt.Sprintf("%T %[1]v", r)
		}
		for _, k := range o.variables { // the next call will overwrite them
			o.Memory[k] = reflect.AppendSlice(reflect.Zero(o.Memory[k].Type()), o.Memory[k])
		}
	}()
	call(o)
	return o
}

// Release lets later calls have the outcome's memory.
func (o *Outcome) Release() {
	for _, r := range o.rooms {
		r.release()
	}
	o.rooms = nil
}

// String prints the panic, or else the results and the memory, exactly but for the payload of a NaN.
func (o *Outcome) String() string {
	if o.Panic != "" {
		return "panic with " + o.Panic
	}
	var text strings.Builder
	for k, result := range o.Results {
		if result.Kind() == reflect.Slice && result.IsNil() {
			fmt.Fprintf(&text, "result %d: nil\n", k)
		} else {
			fmt.Fprintf(&text, "result %d: %v\n", k, result)
		}
	}
	for k, block := range o.Memory {
		fmt.Fprintf(&text, "slice %d: %v\n", k, block)
	}
	return text.String()
}

// place says which part of the memory, or else of the results, p points into.
func (o *Outcome) place(p uintptr) string {
	for k, block := range o.Memory {
		if at := p - block.Pointer(); at < uintptr(len(Bytes(block))) {
			return fmt.Sprintf("byte %d of slice %d", at, k)
		}
	}
	for k, result := range o.Results {
		if result.Kind() == reflect.Slice && p-result.Pointer() < uintptr(len(Bytes(result))) {
			return fmt.Sprintf("byte %d of result %d", p-result.Pointer(), k)
		}
	}
	return "other memory"
}

// Bytes returns the memory of a slice.
func Bytes(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), uintptr(slice.Len())*slice.Type().Elem().Size())
}

// A comparison looks for the first difference between two outcomes.
type comparison struct {
	got, want *Outcome
	near      bool // floats need agree only in their leading digits
}

// difference returns the empty string if there is none.
func (c comparison) difference() string {
	if k := slices.IndexFunc(c.got.rooms, func(r room) bool { return !r.isIntact() }); k >= 0 {
		return fmt.Sprintf("it writes outside drawn slice %d", k)
	}
	if c.got.Panic != c.want.Panic {
		return fmt.Sprintf("the panic is %q, not %q", c.got.Panic, c.want.Panic)
	}
	if c.want.Panic != "" {
		return ""
	}
	for _, group := range []struct {
		name      string
		got, want []reflect.Value
	}{
		{"result", c.got.Results, c.want.Results},
		{"argument", c.got.Args, c.want.Args},
		{"slice", c.got.Memory, c.want.Memory},
	} {
		for k, want := range group.want {
			if d := c.values(group.got[k], want); d != "" {
				return fmt.Sprintf("%s %d%s", group.name, k, d)
			}
		}
	}
	return ""
}

func (c comparison) values(got, want reflect.Value) string {
	same := true
	switch want.Kind() {
	case reflect.Slice, reflect.Pointer:
		return c.references(got, want)
	case reflect.Array:
		for i := range want.Len() {
			if d := c.values(got.Index(i), want.Index(i)); d != "" {
				return fmt.Sprintf("[%d]%s", i, d)
			}
		}
	case reflect.Struct:
		for k := range want.NumField() {
			if d := c.values(got.Field(k), want.Field(k)); d != "" {
				return "." + want.Type().Field(k).Name + d
			}
		}
	case reflect.Float32, reflect.Float64:
		same = c.floats(got.Float(), want.Float(), want.Type().Bits())
	case reflect.Func:
	case reflect.Map, reflect.Interface, reflect.Complex64, reflect.Complex128:
		same = fmt.Sprint(got) == fmt.Sprint(want)
	default:
		same = got.Equal(want)
	}
	if same {
		return ""
	}
	return fmt.Sprintf(" is %v, not %v", got, want)
}

func (c comparison) references(got, want reflect.Value) string {
	isSlice := want.Kind() == reflect.Slice
	switch {
	case got.IsNil() != want.IsNil():
		return fmt.Sprintf(" == nil is %t, not %t", got.IsNil(), want.IsNil())
	case isSlice && got.Len() != want.Len():
		return fmt.Sprintf(" has length %d, not %d", got.Len(), want.Len())
	case want.IsNil(), isSlice && want.Len() == 0:
		return ""
	}
	if g, w := c.got.place(got.Pointer()), c.want.place(want.Pointer()); g != w {
		return fmt.Sprintf(" points to %s, not %s", g, w)
	}
	if !isSlice {
		return c.values(got.Elem(), want.Elem())
	}
	// Reflection is slow, so it looks only at the elements whose bytes differ.
	gots, wants, size := Bytes(got), Bytes(want), int(want.Type().Elem().Size())
	if bytes.Equal(gots, wants) {
		return ""
	}
	for i := range want.Len() {
		if bytes.Equal(gots[i*size:][:size], wants[i*size:][:size]) {
			continue
		}
		if d := c.values(got.Index(i), want.Index(i)); d != "" {
			return fmt.Sprintf("[%d]%s", i, d)
		}
	}
	return ""
}

func (c comparison) floats(got, want float64, bits int) bool {
	if math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want) {
		return true
	}
	tolerance := 1e-11
	if bits == 32 {
		tolerance = 1e-3
	}
	return c.near && !math.IsInf(want, 0) && math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}
