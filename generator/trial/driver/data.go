package driver

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// A Flavour is a distribution of numbers.
type Flavour string

// The flavours, each named after the function that draws from it.
const (
	SmallValues   Flavour = "Small"
	PlainValues   Flavour = "Plain"
	WildValues    Flavour = "Wild"
	ExtremeValues Flavour = "Extreme"
)

// Small returns n values made of whole numbers from -4 to 4, or 0 to 4. Float sums of them are exact in any order.
func Small[T any](n int) []T { return Draw(SmallValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Plain returns n values made of any integers, and of floats between -4 and 4 whose sums round.
func Plain[T any](n int) []T { return Draw(PlainValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Wild returns n values that mix the other two with the ends of each range, NaN, infinities and signed zeros.
func Wild[T any](n int) []T { return Draw(WildValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Extreme returns n values whose integers are the ends of their range, and whose floats are all special.
func Extreme[T any](n int) []T { return Draw(ExtremeValues, reflect.TypeFor[T](), n).Interface().([]T) }

// Text returns a string that lies where the bytes do.
func Text(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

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
func Watch[T any](p *T) {
	current.variables = append(current.variables, len(current.Memory))
	watched(unsafe.Slice(p, 1))
}

func watched[T any](s []T) []T {
	current.Memory = append(current.Memory, reflect.ValueOf(s))
	return s
}

type drawing struct {
	flavour    Flavour
	elem       reflect.Type
	n, ordinal int
}

// drawn caches Draw, since copying is much faster than drawing.
var drawn = map[drawing][]byte{}

// Draw returns a slice of n elements that hold no pointers, against a guard page. They depend only on the arguments, on
// how many slices the current call has made, and in a hunt on its seed.
func Draw(flavour Flavour, elem reflect.Type, n int) reflect.Value {
	ordinal, size := len(current.Memory), int(elem.Size())
	key, skip := drawing{flavour, elem, n + 64, ordinal}, 32
	if seed != 0 { // sizes vary too much for the cache, so slices are windows on a few long ones
		const windows = 1021
		key.n, key.ordinal, skip = 1<<bits.Len(uint(n))+windows, 0, int(seed%windows+uint64(ordinal)*389)%windows
	}
	if drawn[key] == nil {
		drawn[key] = key.draw()
	}
	r := newRoom(n*size, (current.placement+ordinal)%2 == 0)
	copy(r.inside, drawn[key][skip*size:])
	slice := reflect.SliceAt(elem, unsafe.Pointer(unsafe.SliceData(r.inside)), n)
	current.Memory, current.rooms = append(current.Memory, slice), append(current.rooms, r)
	return slice
}

func (d drawing) draw() []byte {
	all := Bytes(reflect.MakeSlice(reflect.SliceOf(d.elem), d.n, d.n))
	random := rand.New(rand.NewPCG(uint64(d.n-64), uint64(d.ordinal)))
	parts, size := scalarsOf(d.elem, 0), int(d.elem.Size())
	for at := 0; at < len(all); at += size {
		for _, part := range parts {
			d.flavour.fill(unsafe.Pointer(&all[at+part.offset]), part, random)
		}
	}
	return all
}

// A scalar is a number or a bool within an element.
type scalar struct {
	kind         reflect.Kind
	offset, size int
}

func scalarsOf(t reflect.Type, offset int) (parts []scalar) {
	switch size := int(t.Size()); t.Kind() {
	case reflect.Array:
		for i := range t.Len() {
			parts = append(parts, scalarsOf(t.Elem(), offset+i*int(t.Elem().Size()))...)
		}
	case reflect.Struct:
		for field := range t.Fields() {
			parts = append(parts, scalarsOf(field.Type, offset+int(field.Offset))...)
		}
	case reflect.Complex64:
		return scalarsOf(reflect.TypeFor[[2]float32](), offset)
	case reflect.Complex128:
		return scalarsOf(reflect.TypeFor[[2]float64](), offset)
	default:
		if t.Kind() > reflect.Float64 {
			panic("cannot draw a " + t.String())
		}
		return []scalar{{t.Kind(), offset, size}}
	}
	return parts
}

func (f Flavour) fill(p unsafe.Pointer, s scalar, random *rand.Rand) {
	least := int64(0)
	switch s.kind {
	case reflect.Bool:
		*(*bool)(p) = random.IntN(2) == 0
		return
	case reflect.Float32:
		*(*float32)(p) = float32(f.float(random))
		return
	case reflect.Float64:
		*(*float64)(p) = f.float(random)
		return
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		least = -4
	}
	switch x := f.integer(random, 8*s.size, least); s.size {
	case 1:
		*(*int8)(p) = int8(x)
	case 2:
		*(*int16)(p) = int16(x)
	case 4:
		*(*int32)(p) = int32(x)
	default:
		*(*int64)(p) = x
	}
}

var wildFloats = []float64{
	math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 0.5, -2.5, 1 << 24, 1 << 31, -1 << 63,
	math.MaxFloat32, math.SmallestNonzeroFloat32, -math.MaxFloat64, math.SmallestNonzeroFloat64,
}

func (f Flavour) float(random *rand.Rand) float64 {
	switch pick := random.IntN(8); {
	case f == ExtremeValues, f == WildValues && pick == 0:
		return wildFloats[random.IntN(len(wildFloats))]
	case f == SmallValues, f == WildValues && pick < 4:
		return float64(random.IntN(9) - 4)
	}
	return random.Float64()*8 - 4
}

func (f Flavour) integer(random *rand.Rand, bits int, least int64) int64 {
	switch pick := random.IntN(8); {
	case f == ExtremeValues && least < 0:
		return -1<<(bits-1) - int64(pick&1)
	case f == ExtremeValues:
		return -int64(min(pick, 1))
	case f == WildValues && pick == 0:
		return random.Int64N(2)<<(bits-1) - random.Int64N(2)
	case f == SmallValues, f == WildValues && pick < 4:
		return least + random.Int64N(5-least)
	}
	return int64(random.Uint64())
}
