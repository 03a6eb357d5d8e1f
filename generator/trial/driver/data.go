package driver

import (
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// A Flavour is a distribution of numbers.
type Flavour string

// The flavours, each named after the function that draws from it.
const (
	SmallValues Flavour = "Small"
	PlainValues Flavour = "Plain"
	WildValues  Flavour = "Wild"
)

// Small returns n values made of whole numbers from -4 to 4, or 0 to 4. Float sums of them are exact in any order.
func Small[T any](n int) []T { return Draw(SmallValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Plain returns n values made of any integers, and of floats between -4 and 4 whose sums round.
func Plain[T any](n int) []T { return Draw(PlainValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Wild returns n values that mix the other two with the ends of each range, NaN, infinities and signed zeros.
func Wild[T any](n int) []T { return Draw(WildValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Indices returns n numbers from 0 up to bound, with repeats.
func Indices(n, bound int) []int {
	s := Plain[int](n)
	for i, v := range s {
		s[i] = int(uint(v) % uint(max(bound, 1)))
	}
	return s
}

// Permutation returns each number from 0 up to n once.
func Permutation(n int) []int { return watched(rand.New(rand.NewPCG(1, 2)).Perm(n)) }

// Rows cuts flat into rows of cols elements.
func Rows[T any](flat []T, rows, cols int) [][]T {
	m := make([][]T, rows)
	for i := range m {
		m[i] = flat[i*cols : (i+1)*cols : (i+1)*cols]
	}
	return m
}

// Watch adds a variable that is not an argument to what is compared after the call.
func Watch[T any](p *T) { watched(unsafe.Slice(p, 1)) }

func watched[T any](s []T) []T {
	memory = append(memory, reflect.ValueOf(s))
	return s
}

// margin is the number of elements on each side of a slice that catch stray writes.
const margin = 32

// memory holds the slices made for the current call, margins included.
var memory []reflect.Value

type drawing struct {
	flavour    Flavour
	elem       reflect.Type
	n, ordinal int
}

// drawn caches Draw, since copying is much faster than drawing.
var drawn = map[drawing]reflect.Value{}

// Draw returns a slice of n elements that hold no pointers. They depend only on the arguments, and on how many
// slices the current call has made.
func Draw(flavour Flavour, elem reflect.Type, n int) reflect.Value {
	key, size := drawing{flavour, elem, n, len(memory)}, n+2*margin
	if _, ok := drawn[key]; !ok {
		drawn[key] = reflect.MakeSlice(reflect.SliceOf(elem), size, size)
		flavour.fill(drawn[key], rand.New(rand.NewPCG(uint64(n), uint64(key.ordinal))))
	}
	whole := reflect.MakeSlice(reflect.SliceOf(elem), size, size)
	reflect.Copy(whole, drawn[key])
	memory = append(memory, whole)
	return whole.Slice3(margin, margin+n, margin+n)
}

func (f Flavour) fill(v reflect.Value, random *rand.Rand) {
	switch kind := v.Kind(); {
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), random)
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			f.fill(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem(), random) // unexported ones too
		}
	case kind == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.CanFloat():
		v.SetFloat(f.float(random))
	case v.CanComplex():
		v.SetComplex(complex(f.float(random), f.float(random)))
	case v.CanInt():
		v.SetInt(f.integer(random, v.Type().Bits(), -4))
	default:
		v.SetUint(uint64(f.integer(random, v.Type().Bits(), 0)))
	}
}

var wildFloats = []float64{
	math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 0.5, -2.5, 1 << 24, 1 << 31, -1 << 63,
	math.MaxFloat32, math.SmallestNonzeroFloat32, -math.MaxFloat64, math.SmallestNonzeroFloat64,
}

func (f Flavour) float(random *rand.Rand) float64 {
	switch pick := random.IntN(8); {
	case f == WildValues && pick == 0:
		return wildFloats[random.IntN(len(wildFloats))]
	case f == SmallValues, f == WildValues && pick < 4:
		return float64(random.IntN(9) - 4)
	}
	return random.Float64()*8 - 4
}

func (f Flavour) integer(random *rand.Rand, bits int, least int64) int64 {
	switch pick := random.IntN(8); {
	case f == WildValues && pick == 0:
		return random.Int64N(2)<<(bits-1) - random.Int64N(2)
	case f == SmallValues, f == WildValues && pick < 4:
		return least + random.Int64N(5-least)
	}
	return int64(random.Uint64())
}
