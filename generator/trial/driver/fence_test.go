//go:build (linux || darwin) && !race

package driver

import (
	"runtime/debug"
	"testing"
	"unsafe"
)

// beside returns the element just before a new slice, or else just after.
func beside(after bool) *int32 {
	s := Plain[int32](5)
	if after {
		return (*int32)(unsafe.Add(unsafe.Pointer(&s[4]), 4))
	}
	return (*int32)(unsafe.Add(unsafe.Pointer(&s[0]), -4))
}

func TestStrayAccessesShow(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for placement, guardIsAfter := range []bool{true, false} {
		var read int32
		if o := Observe(placement, func(*Outcome) { read = *beside(guardIsAfter) }); o.Panic != RuntimeFault {
			t.Errorf("placement %d: a read at the guard page gives %d", placement, read)
		}
		c := comparison{
			want: Observe(placement, func(*Outcome) { beside(!guardIsAfter) }),
			got:  Observe(placement, func(*Outcome) { *beside(!guardIsAfter) = 0 }),
		}
		if d := c.difference(); d != "it writes outside drawn slice 0" {
			t.Errorf("placement %d: a write to the margin gives %q", placement, d)
		}
	}
}
