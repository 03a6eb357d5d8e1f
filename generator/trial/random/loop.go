package random

import (
	"fmt"
	"strings"
)

var outerLoops = []construct[scope]{
	{5, (*writer).flatLoop},
	{1, (*writer).rangeOverSlice},
	{4, (*writer).nest},
}

// countingForms are the ways to count %[1]s from 0 up to %[2]s. The text %[3]s is a free name.
var countingForms = []string{
	"for %[1]s := range %[2]s {",
	"for %[1]s := 0; %[1]s < %[2]s; %[1]s++ {",
	"for %[1]s := 0; %[1]s != %[2]s; %[1]s++ {",
	"for %[1]s := 1; %[1]s <= %[2]s-1; %[1]s++ {",
	"for %[1]s := %[2]s - 1; %[1]s >= 0; %[1]s-- {",
	"for %[1]s := 0; %[2]s > %[1]s; %[1]s += 2 {",
	"for %[1]s := %[2]s - 1; %[1]s > 0; %[1]s -= 3 {",
	"for %[3]s := 0; %[3]s < %[2]s; {\n%[1]s := %[3]s\n%[3]s++",
	"for %[3]s := int32(0); %[3]s < int32(%[2]s); %[3]s++ {\n%[1]s := int(%[3]s)",
	"for %[3]s := uint(%[2]s); %[3]s > 0; %[3]s-- {\n%[1]s := int(%[3]s - 1)",
	"for %[1]s, %[3]s := 0, %[2]s-1; %[1]s < %[3]s; %[1]s, %[3]s = %[1]s+1, %[3]s-1 {",
}

func (w *writer) counting(i, end string) string {
	return fmt.Sprintf(oneOf(w, countingForms...), i, end, w.fresh("t"))
}

// loopAround writes a loop that declares v. Only an inner loop gets a break as a rule, since that keeps it in order.
func (w *writer) loopAround(s scope, head string, v variable, body func(scope) string) string {
	label := w.fresh("loop")
	if s.jumps = with(s.jumps, "continue", "continue "+label); s.depth > 0 || w.rarely(10) {
		s.jumps = with(s.jumps, "break "+label)
	}
	s.variables = with(s.variables, v)
	text := fmt.Sprintf("%s\n_ = %s\n%s\n}", head, v.name, body(s))
	if strings.Contains(text, " "+label+"\n") {
		return label + ":\n" + text
	}
	return text
}

// over adds the indices that can be made from i, which is below end.
func (w *writer) over(s scope, i, end string, length Length) scope {
	s.own = []index{
		{i, length}, {i, length}, {i, length}, {i + "+1", length.plus(1)}, {end + "-1-" + i, length},
		{"2*" + i + "+1", length.times(2)},
	}
	if w.dares(4) {
		s.own = with(s.own, index{"2*" + i, length.times(2)}, index{i + "+" + end, length.times(2)},
			index{i + "+" + w.offset(), length.plus(8)}, index{i + "*" + w.offset(), length.times(8)})
	}
	s.indices = with(with(s.indices, s.own...), index{i + "/2", length}, index{"max(" + i + "-2, 0)", length}, index{i + "%5", Length{more: 5}})
	return s
}

func (w *writer) flatLoop(s scope) string {
	return w.loopAround(w.over(s, "i", "n", Length{n: 1}), w.counting("i", "n"), variable{"i", intType}, w.block)
}

func (w *writer) rangeOverSlice(s scope) string {
	p := w.input(flat, w.scalarType())
	p.length = Length{n: 1}
	s.variables = with(s.variables, variable{"i", intType})
	return w.loopAround(w.over(s, "i", "n", p.length), "for i, e := range "+p.Name+"[:n] {\n_ = i", variable{"e", p.elem}, w.block)
}

// nest writes a loop over rows, in whose body stands one over cols.
func (w *writer) nest(s scope) string {
	return w.loopAround(w.over(s, "i", "rows", Length{rows: 1}), w.counting("i", "rows"), variable{"i", intType}, func(s scope) string {
		v := variable{w.fresh("v"), w.numberType()}
		if w.rarely(2) {
			return w.columns(s)
		}
		w.read[v.name] = true
		return fmt.Sprintf("%s := %s\n%s\n%s = %[1]s", v.name, w.expr(s, v.typ), w.columns(s.declare(v)), w.output(s, v.typ).text)
	})
}

func (w *writer) columns(s scope) string {
	s = w.over(s, "j", "cols", Length{cols: 1}).deeper()
	all := Length{n: 1}
	s.own = []index{{"i*cols+j", all}, {"i*cols+j", all}, {"j*rows+i", all}, {"i*(cols+1)+j+1", Length{n: 1, rows: 1}}, {"int32(i)*int32(cols)+int32(j)", all}}
	if w.dares(4) {
		s.own = with(s.own, index{"(i+1)*cols+j", Length{n: 1, cols: 1}}, index{"i*cols+j+" + w.offset(), all.plus(8)},
			index{"i*" + w.offset() + "+j", Length{rows: 8, cols: 1}})
	}
	s.indices, s.cell = with(s.indices, s.own...), "[i][j]"
	return w.loopAround(s, w.counting("j", oneOf(w, "cols", "cols", "cols", "min(i+1, cols)")), variable{"j", intType}, w.block)
}

// innerLoop writes a loop of at most eight iterations.
func (w *writer) innerLoop(s scope) string {
	if s.depth >= maxDepth-1 {
		return ""
	}
	v := variable{w.fresh("k"), intType}
	if w.rarely(4) {
		v.typ = uint8Type
		return w.loopAround(s, fmt.Sprintf("for %s := %s; %[1]s > 0; %[1]s /= %[3]d {", v.name, w.expr(s, v.typ), 2+w.pick(3)), v, w.block)
	}
	end, first := w.fresh("end"), fmt.Sprint(2+w.pick(7))
	if w.rarely(2) {
		first = fmt.Sprintf("int(%s & 7)", w.expr(s, w.integerType()))
	}
	if len(s.indices) > 0 {
		near := oneOf(w, s.indices...)
		s.indices = with(s.indices, index{v.name, Length{more: 8}}, index{"int(" + near.text + ")+" + v.name, near.length.plus(8)})
	}
	return fmt.Sprintf("%s := %s\n%s", end, first, w.loopAround(s, w.counting(v.name, end), v, w.block))
}
