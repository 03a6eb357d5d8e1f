package random

import (
	"fmt"
	"reflect"
	"slices"
)

var (
	boolType    = reflect.TypeFor[bool]()
	intType     = reflect.TypeFor[int]()
	uint8Type   = reflect.TypeFor[uint8]()
	float64Type = reflect.TypeFor[float64]()

	floats   = []reflect.Type{reflect.TypeFor[float32](), float64Type}
	integers = []reflect.Type{
		intType, reflect.TypeFor[int8](), reflect.TypeFor[int16](), reflect.TypeFor[int32](), reflect.TypeFor[int64](),
		uint8Type, reflect.TypeFor[uint16](), reflect.TypeFor[uint32](), reflect.TypeFor[uint64](),
		reflect.TypeFor[uint](), reflect.TypeFor[uintptr](),
	}
	numbers = slices.Concat(floats, floats, integers)
)

func isFloat(t reflect.Type) bool   { return reflect.Zero(t).CanFloat() }
func isSigned(t reflect.Type) bool  { return reflect.Zero(t).CanInt() }
func isInteger(t reflect.Type) bool { return t != boolType && !isFloat(t) }

func (w *writer) numberType() reflect.Type {
	if w.rarely(6) {
		return oneOf(w, numbers...)
	}
	return oneOf(w, w.palette...)
}

func (w *writer) integerType() reflect.Type {
	if t := w.numberType(); isInteger(t) {
		return t
	}
	return oneOf(w, integers...)
}

func (w *writer) scalarType() reflect.Type {
	if w.rarely(12) {
		return boolType
	}
	return w.numberType()
}

// A need asks for an expression. None is constant, since Go would refuse one that overflows.
type need struct {
	scope
	typ    reflect.Type
	height int
}

func (n need) operand(t reflect.Type) need { return need{n.scope, t, n.height - 1} }

var expressions []construct[need]

func init() { // the table and its constructs refer to each other
	expressions = []construct[need]{
		{5, (*writer).leaf},
		{8, (*writer).arithmetic},
		{4, (*writer).bitwise},
		{3, (*writer).shift},
		{2, (*writer).division},
		{2, (*writer).negation},
		{3, (*writer).extremum},
		{4, (*writer).conversion},
		{3, (*writer).mathCall},
		{1, (*writer).bitsCall},
		{1, (*writer).helperCall},
		{25, (*writer).comparison},
		{8, (*writer).logic},
	}
}

func (w *writer) expr(s scope, t reflect.Type) string { return w.meet(need{s, t, 1 + w.pick(3)}) }

func (w *writer) meet(n need) string {
	if n.height <= 0 {
		return w.leaf(n)
	}
	return choose(w, expressions, n)
}

// meetOrLiteral is for the second operand, which may be constant.
func (w *writer) meetOrLiteral(n need) string {
	if w.rarely(3) {
		return w.literal(n.typ)
	}
	return w.meet(n)
}

func (w *writer) literal(t reflect.Type) string {
	switch {
	case t == boolType:
		return oneOf(w, "false", "true")
	case isFloat(t):
		return oneOf(w, "0", "1", "-1", "2", "0.5", "0.1", "-3", "1e30", "1e-40")
	case isSigned(t):
		return oneOf(w, "0", "1", "-1", "2", "3", "-4", "7", "16", "100", fmt.Sprint(int64(-1)<<(t.Bits()-1)), fmt.Sprint(uint64(1)<<(t.Bits()-1)-1))
	}
	return oneOf(w, "0", "1", "2", "3", "7", "16", "100", fmt.Sprint(uint64(1)<<(t.Bits()-1)), fmt.Sprint(^uint64(0)>>(64-t.Bits())))
}

func (w *writer) leaf(n need) string {
	variables := slices.DeleteFunc(slices.Clone(n.variables), func(v variable) bool { return v.typ != n.typ })
	switch {
	case len(variables) > 0 && (n.inHelper || w.pick(2) == 0):
		v := oneOf(w, variables...)
		w.read[v.name] = true
		return v.name
	case n.inHelper || w.rarely(8):
		v := oneOf(w, n.variables...)
		w.read[v.name] = true
		return convert(v.name, v.typ, n.typ)
	case w.rarely(6):
		return w.input(scalar, n.typ).Name
	}
	return w.load(n.scope, n.typ)
}

func convert(x string, from, to reflect.Type) string {
	switch {
	case from == to:
		return x
	case to == boolType:
		return fmt.Sprintf("(%s > 1)", x)
	case from == boolType:
		return fmt.Sprintf("func() %s { if %s { return 1 }; return 0 }()", to, x)
	}
	return fmt.Sprintf("%s(%s)", to, x)
}

func (w *writer) binary(n need, op string) string {
	return fmt.Sprintf("(%s %s %s)", w.meet(n.operand(n.typ)), op, w.meetOrLiteral(n.operand(n.typ)))
}

func (w *writer) arithmetic(n need) string {
	if n.typ == boolType {
		return ""
	}
	op := oneOf(w, "+", "-", "*")
	if op == "*" && isFloat(n.typ) {
		return n.typ.String() + w.binary(n, op) // a conversion keeps Go from fusing
	}
	return w.binary(n, op)
}

func (w *writer) bitwise(n need) string {
	if !isInteger(n.typ) {
		return ""
	}
	return w.binary(n, oneOf(w, "&", "|", "^", "&^"))
}

func (w *writer) shift(n need) string {
	if !isInteger(n.typ) {
		return ""
	}
	count := fmt.Sprint(w.pick(n.typ.Bits() + 2))
	if w.rarely(2) {
		t := w.integerType()
		if count = w.meet(n.operand(t)); isSigned(t) || w.rarely(2) {
			count = fmt.Sprintf("(%s & %d)", count, oneOf(w, 7, 31, 63, 127))
		}
	}
	return fmt.Sprintf("(%s %s %s)", w.meet(n.operand(n.typ)), oneOf(w, "<<", ">>"), count)
}

func (w *writer) division(n need) string {
	if n.typ == boolType {
		return ""
	}
	op, divisor := "/", w.literal(n.typ)
	if divisor == "0" || w.rarely(3) {
		if divisor = w.meet(n.operand(n.typ)); isInteger(n.typ) && !w.rarely(8) {
			divisor = "(" + divisor + " | 1)"
		}
	}
	if isInteger(n.typ) {
		op = oneOf(w, "/", "%")
	}
	return fmt.Sprintf("%s(%s %s %s)", n.typ, w.meet(n.operand(n.typ)), op, divisor)
}

func (w *writer) negation(n need) string {
	op := "-"
	if n.typ == boolType {
		op = "!"
	} else if isInteger(n.typ) {
		op = oneOf(w, "-", "^")
	}
	return "(" + op + w.meet(n.operand(n.typ)) + ")"
}

func (w *writer) extremum(n need) string {
	if n.typ == boolType {
		return ""
	}
	return fmt.Sprintf("%s(%s, %s)", oneOf(w, "min", "max"), w.meet(n.operand(n.typ)), w.meetOrLiteral(n.operand(n.typ)))
}

func (w *writer) conversion(n need) string {
	from := w.scalarType()
	return convert(w.meet(n.operand(from)), from, n.typ)
}

func (w *writer) mathCall(n need) string {
	if !isFloat(n.typ) {
		return ""
	}
	operand := func() string { return convert(w.meet(n.operand(n.typ)), n.typ, float64Type) }
	name, args := oneOf(w, "Abs", "Sqrt", "Floor", "Ceil", "Trunc", "RoundToEven", "Round", "FMA"), []string{operand()}
	if name == "FMA" {
		args = append(args, operand(), operand())
	}
	return convert(fmt.Sprintf("math.%s(%s)", name, list(args)), float64Type, n.typ)
}

func (w *writer) bitsCall(n need) string {
	if !isInteger(n.typ) {
		return ""
	}
	x := fmt.Sprintf("%d(uint%[1]d(%s)", n.typ.Bits(), w.meet(n.operand(n.typ)))
	if w.rarely(4) {
		return fmt.Sprintf("%s(bits.RotateLeft%s, %s))", n.typ, x, w.meetOrLiteral(n.operand(intType)))
	}
	return fmt.Sprintf("%s(bits.%s%s))", n.typ, oneOf(w, "OnesCount", "Len", "LeadingZeros", "TrailingZeros"), x)
}

func (w *writer) helperCall(n need) string {
	name, a, b := w.fresh("helper"+w.Name+"_"), variable{w.fresh("a"), n.typ}, variable{w.fresh("b"), w.numberType()}
	inside := scope{inHelper: true, depth: 2}.declare(a).declare(b)
	inside.jumps = []string{"return " + w.expr(inside, n.typ)}
	text := fmt.Sprintf("func %s(%s %s, %s %s) %[3]s {\n%[6]s\nreturn %s\n}", name, a.name, a.typ, b.name, b.typ, w.block(inside), w.expr(inside, n.typ))
	w.helpers = append(w.helpers, text)
	return fmt.Sprintf("%s(%s, %s)", name, w.meet(n.operand(a.typ)), w.meetOrLiteral(n.operand(b.typ)))
}

func (w *writer) comparison(n need) string {
	if n.typ != boolType {
		return ""
	}
	n.typ = w.numberType()
	return w.binary(n, oneOf(w, "<", "<=", ">", ">=", "==", "!="))
}

func (w *writer) logic(n need) string {
	if n.typ != boolType {
		return ""
	}
	return w.binary(n, oneOf(w, "&&", "||", "==", "!="))
}
