package random

import (
	"fmt"
	"reflect"
	"strings"
)

// The stages in this file call package soac.

// function returns a closure from one element to a t.
func (w *writer) function(s scope, from, to reflect.Type) string {
	return fmt.Sprintf("func(e %s) %s { return %s }", from, to, w.expr(given(s, from), to))
}

// operator returns a neutral element and an associative function, as two arguments.
func (w *writer) operator(t reflect.Type, commutes bool) string {
	operators := [][2]string{{"T(math.Inf(1))", "return min(a, b)"}, {"T(math.Inf(-1))", "return max(a, b)"}}
	if isInteger(t) {
		operators = [][2]string{{"0", "return a + b"}, {"0", "return b ^ a"}, {"1", "return a * b"}, {"^T(0)", "return a & b"}, {"0", "return a + b + 2*(a*b)"}}
		if !commutes {
			operators = append(operators, [2]string{"0", "if b != 0 { return b }; return a"}, [2]string{"0", "if a != 0 { return a }; return b"})
		}
	}
	op := oneOf(w, operators...)
	return fmt.Sprintf("%s, func(a, b %s) %[2]s { %s }", strings.Replace(op[0], "T", t.String(), 1), t, op[1])
}

func (w *writer) soacGenerate(s *scope) string {
	t := w.numberType()
	switch w.pick(4) {
	case 0:
		return w.define(s, buffer{elem: intType, full: true}, "%s := soac.Iota(n)")
	case 1:
		return w.define(s, buffer{elem: t, full: true}, "%s := soac.Replicate(n, %s)", w.input(scalar, t).Name)
	}
	return w.define(s, buffer{elem: t, full: true}, "%s := soac.Tabulate(n, func(i int) %s { return %s })", t, w.expr(w.indexed(*s), t))
}

func (w *writer) soacMap(s *scope) string {
	a, t := w.anyBuffer(*s), w.numberType()
	if !a.full || w.rarely(2) {
		return w.define(s, buffer{elem: t, full: a.full}, "%s := soac.Map(%s, %s)", a.name, w.function(*s, a.elem, t))
	}
	b, inside := w.fullBuffer(*s), given(*s, a.elem)
	inside.variables = with(inside.variables, variable{"f", b.elem})
	return w.define(s, buffer{elem: t, full: true}, "%s := soac.Map2(%s, %s, func(e %s, f %s) %s { return %s })", a.name, b.name, a.elem, b.elem, t, w.expr(inside, t))
}

func (w *writer) soacFold(s *scope) string {
	b := w.anyBuffer(*s)
	var call string
	switch w.pick(5) {
	case 0, 1:
		return w.define(s, buffer{elem: b.elem, full: b.full}, "%s := soac.Scan(%s, %s)", b.name, w.operator(b.elem, false))
	case 2:
		call = fmt.Sprintf("Reduce(%s, %s)", b.name, w.operator(b.elem, false))
	case 3:
		call = fmt.Sprintf("ReduceCommutative(%s, %s)", b.name, w.operator(b.elem, true))
	default:
		call = fmt.Sprintf("Stream(%s, 1, func(total %s, chunk []%[2]s) %[2]s {\nfor _, e := range chunk {\n_ = e\n%s\n}\nreturn total\n})",
			b.name, b.elem, w.combining(given(*s, b.elem), "total", b.elem))
	}
	v := variable{w.fresh("folded"), b.elem}
	s.variables = with(s.variables, v)
	return fmt.Sprintf("%s := soac.%s\n%s = %[1]s", v.name, call, w.accumulator(b.elem).Name)
}

func (w *writer) soacFilter(s *scope) string {
	b := w.anyBuffer(*s)
	keep, kept := w.function(*s, b.elem, boolType), buffer{elem: b.elem, open: true}
	if w.rarely(2) {
		return w.define(s, kept, "%s := soac.Filter(%s, %s)", b.name, keep)
	}
	rest := w.fresh("rest")
	return w.define(s, kept, "%s, %s := soac.Partition(%s, %s)", rest, b.name, keep) + "\n" + w.define(s, kept, "%s := %s", rest)
}

// soacIndexed scatters or combines at indices of which some are out of range.
func (w *writer) soacIndexed(s *scope) string {
	dst, src, at := w.anyBuffer(*s), w.anyBuffer(*s), w.fresh("at")
	text := fmt.Sprintf("%s := soac.Map(%s, func(e %s) int { return int(%s) %% %d })\n", at, src.name, src.elem,
		w.expr(given(*s, src.elem), w.integerType()), oneOf(w, 5, 100, 1<<20))
	if w.rarely(2) {
		return text + fmt.Sprintf("soac.Scatter(%s, %s, soac.Map(%[2]s, %s))", dst.name, at, w.function(*s, intType, dst.elem))
	}
	return text + fmt.Sprintf("soac.Hist(%s, %s, soac.Map(%s, %s), %s)", dst.name, at, src.name, w.function(*s, src.elem, dst.elem), w.operator(dst.elem, true))
}

func (w *writer) soacRows(s *scope) string {
	b := w.fullBuffer(*s)
	rows := "soac.Unflatten(" + b.name + ", rows, cols)"
	if w.rarely(2) {
		rows = "soac.Transpose(" + rows + ")"
	}
	if w.rarely(2) {
		return w.define(s, buffer{elem: b.elem, full: true, open: true}, "%s := soac.Flatten(%s)", rows)
	}
	t := w.numberType()
	return w.define(s, buffer{elem: t}, "%s := soac.Map(%s, func(row []%s) %s { return soac.Reduce(soac.Map(row, %s), %s) })",
		rows, b.elem, t, w.function(*s, b.elem, t), w.operator(t, false))
}
