package device_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/futgen/futgen/runtimes/device"
)

func Example() {
	values := []float32{1, 2, 3}
	x, err := device.Upload(values)
	if err != nil {
		panic(err)
	}
	values[0] = 9 // x is a copy
	fmt.Println(x.Download())
	x.Free()
	fmt.Println(x.Download())
	// Output:
	// [1 2 3] <nil>
	// [] futgen: a device.Slice is used after Free
}

func roundTrip[T any](t *testing.T, want []T) {
	t.Helper()
	defer device.Keep(want)()
	s, err := device.Upload(want)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Free()
	if got, err := s.Download(); err != nil || s.Len() != len(want) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v and %v, want %#v", got, err, want)
	}
}

func TestRoundTrip(t *testing.T) {
	type point struct {
		ok bool
		at [2]complex128
	}
	roundTrip(t, []byte(nil))
	roundTrip(t, []byte{})
	roundTrip(t, []byte("odd"))
	roundTrip(t, make([]struct{}, 3))
	roundTrip(t, []point{{true, [2]complex128{1i, 2}}, {}})
}

func TestPointersAreRefused(t *testing.T) {
	_, errRows := device.Upload([][]int{{1}})
	_, errField := device.Upload([]struct{ names [2]string }{{}})
	if errRows == nil || errField == nil {
		t.Errorf("the errors are %v and %v", errRows, errField)
	}
}
