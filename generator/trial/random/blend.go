package random

import (
	"fmt"
	"reflect"
	"strings"
)

// The expressions in this file are those of pixel and signal code: they widen narrow data, weigh, round and clamp it.

// A blend asks for an expression over some terms, which have its type.
type blend struct {
	typ    reflect.Type
	terms  []string
	height int
}

var blends []construct[blend]

func init() { // the table and its constructs refer to each other
	blends = []construct[blend]{
		{3, func(w *writer, b blend) string { return oneOf(w, b.terms...) }},
		{6, (*writer).weighted},
		{10, (*writer).integerFormula},
		{5, (*writer).formula},
		{6, (*writer).floatFormula},
		{2, (*writer).roundTrip},
		{2, (*writer).byInvariant},
		{2, (*writer).lookUp},
		{1, (*writer).anyFormula},
	}
}

func (w *writer) blend(t reflect.Type, terms ...string) string {
	return w.part(blend{t, terms, 2 + w.pick(3)})
}

func (w *writer) part(b blend) string {
	if b.height--; b.height <= 0 {
		return oneOf(w, b.terms...)
	}
	return choose(w, blends, b)
}

// limits returns the ends of an integer type's range, as far as an int64 holds them.
func limits(t reflect.Type) (least, most int64) {
	if isSigned(t) {
		return -1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1
	}
	return 0, 1<<min(t.Bits(), 63) - 1
}

// fitting returns the nearest number to k that a t holds.
func fitting(t reflect.Type, k int64) int64 {
	if isFloat(t) {
		return k
	}
	least, most := limits(t)
	return min(max(k, least), most)
}

func (w *writer) constant(t reflect.Type) string {
	k := oneOf[int64](w, 1, 1, 2, 2, 3, 4, 6, 8, 9, 16, 29, 64, 77, 127, 128, 150, 255, 256, 257, 1000, 19595, 32767, 32768, 65535, 65536)
	if w.rarely(4) && (isFloat(t) || isSigned(t)) {
		k = -k
	}
	return fmt.Sprintf("(%d)", fitting(t, k))
}

// expand fills in a form. Each of $x, $y and $z is one expression throughout, $c a constant, $k a shift and $T the type.
func (w *writer) expand(b blend, form string) string {
	if strings.Contains(form, "return") { // so that an operand which is used twice is computed once
		form = "func(x, y $T) $T { " + form + " }($x, $y)"
	}
	changes := []string{"$T", b.typ.String(), "$c", w.constant(b.typ), "$k", fmt.Sprint(oneOf(w, 1, 2, 3, 4, 7, 8, 14, 15, 16) % b.typ.Bits())}
	for _, hole := range []string{"$x", "$y", "$z"} {
		if strings.Contains(form, hole) {
			changes = append(changes, hole, w.part(b))
		}
	}
	return "(" + strings.NewReplacer(changes...).Replace(form) + ")"
}

func (w *writer) weighted(b blend) string {
	text := oneOf(w, "", w.constant(b.typ)+" + ") + w.part(b)
	for range 1 + w.pick(3) {
		text += fmt.Sprintf(" %s %s(%s*%s)", oneOf(w, "+", "+", "+", "-"), b.typ, oneOf(w, b.terms...), w.constant(b.typ))
	}
	return "(" + text + ")"
}

func (w *writer) formula(b blend) string {
	return w.expand(b, oneOf(w, "$x + $y", "$x - $y", "$c - $x", "$T($x * $y)", "$T($x / $c)", "min($x, $c)", "max($x, $c)", "max($x, $y, $z)",
		"return max(x, y) - min(x, y)", "if x > y { return x - y }; return y - x", "d := x - y; if d < 0 { d = -d }; return d",
		"if x > y { return x - y }; return 0", "if x >= $c { return y }; return 0", "if x == y { return 1 }; return 0",
		"if x < y { x, y = y, x }; return x + x - y", "switch { case x < 3: return y; case x > $c: return $c }; return x"))
}

func (w *writer) integerFormula(b blend) string {
	if isFloat(b.typ) {
		return ""
	}
	return w.expand(b, oneOf(w, "$x >> $k", "$x >> $k", "($x + $c) >> $k", "$x << $k", "$x<<$k | $y", "$x % $c", "$x & $c", "$x ^ $y", "($x + $y + 1) >> 1",
		"($x + $y) / 2", "($x * $y) >> $k", "($x*$y + $c) >> $k", "($x*$y + 127) / $c", "$x*$y + $z*$c", "$x >> ($y & 7)",
		"s := x + y; if s < x { return ^$T(0) }; return s", "t := x*y + 127; return (t + t>>$k) >> $k", "return x ^ (x^y)&-(x&1)",
		"$T(bits.OnesCount16(uint16($x)))", "$T(bits.Len32(uint32($x)))", "$T(bits.Reverse8(uint8($x)))", "$T(bits.ReverseBytes32(uint32($x)))",
		"$T(bits.RotateLeft16(uint16($x), $k))", "$T(uint64(uint32($x)) * uint64(uint32($y)) >> 32)",
		"hi, lo := bits.Mul64(uint64(x), uint64(y)); return $T(hi ^ lo>>$k)", "s, c := bits.Add64(uint64(x), uint64(y), 1); return $T(s + c)"))
}

func (w *writer) floatFormula(b blend) string {
	if !isFloat(b.typ) {
		return ""
	}
	return w.expand(b, oneOf(w, "$T($x * 0.299)", "$x + 0.5", "$T($x / $y)", "$T(math.Round(float64($x)))", "$T(math.Abs(float64($x)))",
		"$T(math.Min(float64($x), float64($y)))", "$T(math.Max(float64($x), $c))", "$T(math.Dim(float64($x), float64($y)))",
		"$T(math.Mod(float64(max(min($x, 1e6), -1e6)), $c))", "$T(math.Sqrt(float64($x)))", "$T(float64($x) * float64($y))",
		"$T(float64($x) + float64($y) + 0.1)", "if math.IsNaN(float64(x)) || math.IsInf(float64(y), 0) { return 7 }; return x",
		"if y != y { return x }; return $T(math.Copysign(float64(x), float64(y)))"))
}

func (w *writer) roundTrip(b blend) string {
	return fmt.Sprintf("%s(%s)", b.typ, w.stored(w.part(b), b.typ, oneOf(w, samples...)))
}

func (w *writer) byInvariant(b blend) string {
	op, divisor := "/", w.input(scalar, b.typ).Name
	if isInteger(b.typ) {
		op, divisor = oneOf(w, "/", "%"), fmt.Sprintf(oneOf(w, "%s", "(%s|1)", "(%s&63+1)", "max(%s, 1)"), divisor)
	}
	return fmt.Sprintf("%s(%s %s %s)", b.typ, w.part(b), op, divisor)
}

// lookUp reads a table, which is a parameter, a package variable or a constant string. A few indices are too large.
func (w *writer) lookUp(b blend) string {
	size, elem, name := oneOf(w, 4, 8, 16, 16, 32, 64, 256, 256), oneOf(w, uint8Type, b.typ, oneOf(w, samples...)), w.fresh("table"+w.Name+"_")
	values, text, step := make([]string, size), make([]byte, size), 1+2*w.pick(60)
	for k := range size {
		values[k], text[k] = fmt.Sprint(fitting(elem, int64((k*step+5)%251))), byte(k*step)
	}
	switch w.pick(5) {
	case 0:
		w.helpers = append(w.helpers, fmt.Sprintf("const %s = %q", name, text))
	case 1:
		w.helpers = append(w.helpers, fmt.Sprintf("var %s = [%d]%s{%s}", name, size, elem, list(values)))
	case 2:
		name = fmt.Sprintf("(*[%d]%s)(%s)", size, elem, w.data("in", elem, Length{more: size}))
	default:
		name = w.data("in", elem, Length{more: size})
	}
	forms := []string{"uint8(%s)&%d", "int(%s)&%d", "min(max(int(%s), 0), %d)", "uint(%s)%%%d", "uint8(%s)&%d", "min(uint32(%s), %d+1)"}
	return fmt.Sprintf("%s(%s[%s])", b.typ, name, fmt.Sprintf(oneOf(w, forms...), w.part(b), size-1))
}

func (w *writer) anyFormula(b blend) string {
	inside := scope{inHelper: true, variables: []variable{{"x", b.typ}, {"y", b.typ}}}
	return w.expand(b, "return "+w.expr(inside, b.typ))
}

// stored converts x, and as a rule saturates it first. Some limits are off by one.
func (w *writer) stored(x string, from, to reflect.Type) string {
	if isFloat(to) || w.rarely(3) {
		return convert(x, from, to)
	}
	least, most := limits(to)
	if to.Bits() < 64 && w.rarely(5) {
		least, most = least+int64(w.pick(3)-1), most+int64(w.pick(3)-1)
	}
	form := oneOf(w, "%[1]s(min(max(%[3]s, %[4]d), %[5]d))", "%[1]s(max(%[4]d, min(%[5]d, %[3]s)))", "%[1]s(min(%[3]s, %[5]d))",
		"func(x %[2]s) %[1]s { if x < %[4]d { x = %[4]d } else if x > %[5]d { x = %[5]d }; return %[1]s(x) }(%[3]s)",
		"func(x %[2]s) %[1]s { if x >= %[5]d { return %[7]d }; if x > %[4]d { return %[1]s(x) }; return %[6]d }(%[3]s)")
	return fmt.Sprintf(form, to, from, x, fitting(from, least), fitting(from, most), fitting(to, least), fitting(to, most))
}
