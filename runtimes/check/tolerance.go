package check

import (
	"math"
	"math/cmplx"
	"reflect"
	"unsafe"
)

// No fixed bound holds for what follows from a regrouped sum or an approximated function: a later subtraction or
// branch can magnify the last bit without limit. So a difference in an inexact entry is measured against how far the
// source's own answer moves when its arguments are shaken by as much as such rounding could do. The allowance is
// generous, since a false alarm stops a correct program.

const (
	shakes = 6  // how often the source runs on shaken arguments
	margin = 16 // times the farthest that a value then moves
)

// A tolerance decides which differences of one call follow from rounding.
type tolerance struct {
	*call
	inexact bool

	ulp, rounding float64 // the relative error of one operation, and of the longest sum that the call may hold
	largest       float64 // among the floats in the arguments
	floats        int     // how many there are
	hasFloatData  bool    // some lie behind a pointer or slice
	largestInt    float64 // among the integers that do

	moves   map[unsafe.Pointer]float64 // how far each float of the source's outcome moves, by its address
	stepped bool                       // something that is no float changes too
}

func newTolerance(c *call) *tolerance {
	return &tolerance{call: c, inexact: c.Inexact || c.FloatBits > 0 && fuses(1+0x1p-30, 1-0x1p-30)}
}

// fuses reports whether this build computes x*y+z with one rounding, as the source then may and a kernel need not.
//
//go:noinline
func fuses(x, y float64) bool { return x*y-1 != 0 }

func (t *tolerance) allows(d difference) bool {
	if !t.inexact {
		return false
	}
	got, isFloat := number(d.got)
	want, _ := number(d.want)
	if !isFloat && !t.Branches {
		return false
	}
	if t.ulp == 0 {
		t.measure()
	}
	distance, size := cmplx.Abs(got-want), cmplx.Abs(want)
	allowed := (math.Sqrt(t.ulp)+t.rounding)*size + margin*t.ulp
	switch {
	case isFloat && distance <= allowed:
		return true
	case isFloat && !(distance < math.Inf(1)) && !(size < math.Inf(1) && t.largest < 1e15): // it may overflow in one order only
		return true
	case isFloat && !t.hasFloatData && distance <= t.cancellation():
		return true
	case t.floats == 0: // so there is nothing to shake
		return t.Branches
	case t.Branches && isOffByOne(d):
		return true
	}
	if t.moves == nil {
		t.shake()
	}
	if t.Branches && t.stepped {
		return true
	}
	if !isFloat {
		return false
	}
	move := t.moves[d.want.Addr().UnsafePointer()]
	return distance <= allowed+margin*move || math.IsInf(move, 1)
}

// cancellation estimates the error of a sum whose terms shaking cannot move, since they come from integers. They are
// taken to be near the square of the largest, or near 1.
func (t *tolerance) cancellation() float64 {
	return math.Sqrt(t.rounding/t.ulp) * t.rounding * max(1, t.largestInt*t.largestInt)
}

// number returns the value of a float or a complex number.
func number(v reflect.Value) (complex128, bool) {
	switch {
	case v.CanFloat():
		return complex(v.Float(), 0), true
	case v.CanComplex():
		return v.Complex(), true
	}
	return 0, false
}

// isOffByOne reports whether two elements could be roundings of nearly the same float.
func isOffByOne(d difference) bool {
	return d.inSlice && (d.got.CanInt() && max(d.got.Int(), d.want.Int())-min(d.got.Int(), d.want.Int()) == 1 ||
		d.got.CanUint() && max(d.got.Uint(), d.want.Uint())-min(d.got.Uint(), d.want.Uint()) == 1)
}

// measure estimates the rounding of the call. A sum is taken to be no longer than the arguments hold numbers, or than
// an integer among the parameters says.
func (t *tolerance) measure() {
	terms := float64(margin)
	for k, a := range t.before.arrays {
		leaves(t.before.elements(a), func(v reflect.Value) {
			x, isFloat := number(v)
			isParam := k < len(t.before.params)
			switch terms++; {
			case isFloat:
				t.floats, t.largest, t.hasFloatData = t.floats+1, max(t.largest, cmplx.Abs(x)), t.hasFloatData || !isParam
			case v.CanInt() && isParam:
				terms += math.Abs(float64(v.Int()))
			case v.CanInt():
				t.largestInt = max(t.largestInt, math.Abs(float64(v.Int())))
			case v.CanUint() && !isParam:
				t.largestInt = max(t.largestInt, float64(v.Uint()))
			}
		})
	}
	if t.ulp = 0x1p-52; t.FloatBits == 32 {
		t.ulp = 0x1p-23
	}
	t.rounding = terms * t.ulp
}

// shake runs the source on arguments whose floats are moved up, down and at random, and notes what that changes.
func (t *tolerance) shake() {
	t.moves = map[unsafe.Pointer]float64{}
	amount, random := min(t.rounding, 1.0/64), uint64(1)
	for round := range shakes {
		m := t.before.clone()
		for _, a := range m.arrays {
			leaves(m.elements(a), func(v reflect.Value) {
				random = random*6364136223846793005 + 1442695040888963407
				direction := float64(int64(random)) / (1 << 63)
				if round < 2 {
					direction = float64(2*round - 1)
				}
				scale(v, 1+amount*direction)
			})
		}
		for d := range differences(t.run(m), t.source) {
			got, isFloat := number(d.got)
			want, _ := number(d.want)
			if t.stepped = t.stepped || !isFloat; isFloat {
				at, distance := d.want.Addr().UnsafePointer(), cmplx.Abs(got-want)
				if math.IsNaN(distance) {
					distance = math.Inf(1)
				}
				t.moves[at] = max(t.moves[at], distance)
			}
		}
	}
}

// scale multiplies v if it is a float or a complex number, even in a field that is not exported.
func scale(v reflect.Value, by float64) {
	if x, ok := number(v); ok {
		if v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem(); v.CanFloat() {
			v.SetFloat(real(x) * by)
		} else {
			v.SetComplex(x * complex(by, 0))
		}
	}
}
