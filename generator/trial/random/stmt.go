package random

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/trial/driver"
)

var statements []construct[scope]

func init() { // the table and its constructs refer to each other
	statements = []construct[scope]{
		{8, (*writer).store},
		{5, (*writer).assignLocal},
		{1, (*writer).swap},
		{4, (*writer).branch},
		{1, (*writer).switchOnValue},
		{2, (*writer).jump},
		{3, (*writer).fold},
		{1, (*writer).foldInMemory},
		{1, (*writer).floatSum},
		{1, (*writer).best},
		{1, (*writer).last},
		{1, (*writer).previous},
		{1, (*writer).afresh},
		{1, (*writer).refuse},
		{3, (*writer).innerLoop},
	}
}

// maxDepth bounds the nesting of statements.
const maxDepth = 4

func with[T any](s []T, more ...T) []T { return slices.Concat(s, more) }

func (s scope) declare(v variable) scope {
	s.variables, s.locals = with(s.variables, v), with(s.locals, v)
	return s
}

// block writes some declarations and statements, and then mostly stores what it declared.
func (w *writer) block(s scope) string {
	var lines, uses []string
	s.depth++
	for range w.pick(3) {
		v := variable{w.fresh("v"), w.scalarType()}
		lines = append(lines, fmt.Sprintf("var %s %s = %s", v.name, v.typ, w.meetOrLiteral(need{s, v.typ, 2})))
		if s = s.declare(v); s.inHelper || w.rarely(3) {
			uses = append(uses, "_ = "+v.name)
		} else {
			w.read[v.name] = true
			uses = append(uses, w.output(s, v.typ).text+" = "+v.name)
		}
	}
	for range 1 + w.pick(3) {
		lines = append(lines, choose(w, statements, s))
	}
	return strings.Join(append(lines, uses...), "\n")
}

func (w *writer) store(s scope) string {
	if s.inHelper {
		return w.assignLocal(s)
	}
	p := w.output(s, w.scalarType())
	return w.assign(s, p.text, variable{p.slice, p.typ})
}

func (w *writer) assignLocal(s scope) string {
	if len(s.locals) == 0 {
		return ""
	}
	v := oneOf(w, s.locals...)
	return w.assign(s, v.name, v)
}

// assign writes to target, which is v or an element of it.
func (w *writer) assign(s scope, target string, v variable) string {
	op := "="
	switch {
	case isFloat(v.typ):
		op = oneOf(w, "=", "=", "+=", "-=")
		w.assignedFloats = append(w.assignedFloats, v.name)
	case isInteger(v.typ):
		op = oneOf(w, "=", "=", "=", "+=", "-=", "*=", "^=", "|=", "++")
	}
	w.read[v.name] = w.read[v.name] || op != "="
	if op == "++" {
		return target + op
	}
	return fmt.Sprintf("%s %s %s", target, op, w.expr(s, v.typ))
}

func (w *writer) swap(s scope) string {
	if s.inHelper {
		return ""
	}
	t := w.integerType()
	return fmt.Sprintf("%s, %s = %[2]s, %[1]s", w.output(s, t).text, w.output(s, t).text)
}

func (w *writer) branch(s scope) string {
	if s.depth >= maxDepth {
		return ""
	}
	text := fmt.Sprintf("if %s {\n%s\n}", w.expr(s, boolType), w.block(s))
	if w.rarely(2) {
		text += fmt.Sprintf(" else {\n%s\n}", w.block(s))
	}
	return text
}

func (w *writer) switchOnValue(s scope) string {
	if s.depth >= maxDepth {
		return ""
	}
	s.jumps = with(s.jumps, "break")
	return fmt.Sprintf("switch %s & 3 {\ncase 0:\n%s%s\ncase 1, 3:\n%s\ndefault:\n%s\n}", w.expr(s, w.integerType()),
		w.block(s), oneOf(w, "", "\nfallthrough"), choose(w, statements, s.deeper()), choose(w, statements, s.deeper()))
}

func (s scope) deeper() scope {
	s.depth++
	return s
}

func (w *writer) jump(s scope) string {
	return fmt.Sprintf("if %s {\n%s\n}", w.expr(s, boolType), oneOf(w, s.jumps...))
}

// accumulator returns a parameter that the program returns, and that no expression reads.
func (w *writer) accumulator(t reflect.Type) *Param {
	p := w.param("acc", scalar, t)
	w.Results = append(w.Results, p)
	return p
}

func (w *writer) fold(s scope) string {
	if s.inHelper {
		return ""
	}
	t := w.scalarType()
	forms := []string{"%s = min(%[1]s, %s)", "%s = max(%[2]s, %[1]s)"}
	if t == boolType {
		forms = []string{"%s = %[1]s || %s", "%s = %[1]s && %s", "%s = %[1]s != %s"}
	} else if isInteger(t) {
		forms = append(forms, "%s += %s", "%s -= %s", "%s = %[2]s + %[1]s", "%s *= %s | 1", "%s ^= %s", "%s |= %s", "%s &= %s", "%s = %[2]s - %[1]s")
	}
	acc := w.accumulator(t).Name
	text := fmt.Sprintf(oneOf(w, forms...), acc, w.expr(s, t))
	if w.rarely(8) { // a second update, often under another operator
		text += "\n" + fmt.Sprintf(oneOf(w, forms...), acc, w.expr(s, t))
	}
	return text
}

// foldInMemory updates an element that is the same in all iterations of one or more loops.
func (w *writer) foldInMemory(s scope) string {
	if s.inHelper {
		return ""
	}
	at := index{w.offset(), Length{more: 9}}
	if s.cell != "" && w.rarely(2) {
		at = oneOf(w, index{"i", Length{rows: 1}}, index{"j", Length{cols: 1}})
	}
	t := w.integerType()
	target := w.element(access{s, t, at, func(shape shape, elem reflect.Type) *Param { return w.param("out", shape, elem) }})
	return fmt.Sprintf("%s %s %s", target, oneOf(w, "+=", "^=", "="), w.expr(s, t))
}

// floatSum adds terms of -1, 0 and 1, so that every grouping gives the same sum.
func (w *writer) floatSum(s scope) string {
	if s.inHelper {
		return ""
	}
	acc := w.accumulator(oneOf(w, floats...))
	acc.flavour = driver.SmallValues
	return fmt.Sprintf("%s %s %s(int8(%s) %% 2)", acc.Name, oneOf(w, "+=", "-="), acc.elem, w.expr(s, w.integerType()))
}

// best keeps the best key so far, and what goes with it.
func (w *writer) best(s scope) string {
	if s.inHelper {
		return ""
	}
	key, with := w.accumulator(w.numberType()), w.accumulator(w.scalarType())
	return fmt.Sprintf("if key := %s; key %s %s {\n%[3]s, %s = key, %s\n}", w.expr(s, key.elem),
		oneOf(w, "<", ">", "<", ">", "<=", ">="), key.Name, with.Name, w.expr(s, with.elem))
}

// previous stores what the iteration before left in a variable.
func (w *writer) previous(s scope) string {
	if s.inHelper || s.depth > 1 {
		return ""
	}
	acc := w.accumulator(w.integerType())
	return fmt.Sprintf("%s = %s\n%[2]s = %s", w.output(s, acc.elem).text, acc.Name, w.expr(s, acc.elem))
}

// afresh is a reduction that starts from its first iteration.
func (w *writer) afresh(s scope) string {
	if s.inHelper || s.depth > 1 || len(s.own) == 0 {
		return ""
	}
	acc := w.accumulator(w.numberType())
	form := oneOf(w, "if key := %s; %s == 0 || key > %s {\n%[3]s = key\n}", "{\nkey := %s\nif %s == 0 {\n%s = key\n}\n%[3]s = min(%[3]s, key)\n}")
	return fmt.Sprintf(form, w.expr(s, acc.elem), s.own[0].text, acc.Name)
}

// refuse panics on a condition that seldom holds.
func (w *writer) refuse(s scope) string {
	if !w.rarely(2) {
		return ""
	}
	return fmt.Sprintf("if k := %s; k == 77 {\npanic(k)\n}", w.expr(s, w.integerType()))
}

func (w *writer) last(s scope) string {
	if s.inHelper {
		return ""
	}
	acc := w.accumulator(w.scalarType())
	return acc.Name + " = " + w.expr(s, acc.elem)
}
