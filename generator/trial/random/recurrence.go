package random

import (
	"fmt"
	"reflect"
)

// The stages in this file are plain loops whose iterations depend on each other in a way that futgen knows.

// appending is a filter, or without a condition a map.
func (w *writer) appending(s *scope) string {
	head, inside := w.each(*s)
	t := w.numberType()
	start := fmt.Sprintf(oneOf(w, "[]%s(nil)", "[]%s{}", "make([]%s, 0, n)", "make([]%s, 2, 9)"), t)
	if b := w.anyBuffer(*s); w.rarely(6) {
		t, start = b.elem, fmt.Sprintf("%s[:%s:len(%[1]s)]", b.name, oneOf(w, "0", "len("+b.name+")"))
	}
	values := w.expr(inside, t)
	if w.rarely(5) {
		values += ", " + w.expr(inside, t)
	}
	if w.rarely(3) {
		return w.define(s, buffer{elem: t, open: true}, "%s := %s\n%s\n%[1]s = append(%[1]s, %[4]s)\n}", start, head, values)
	}
	return w.define(s, buffer{elem: t, open: true}, "%s := %s\n%s\nif %s {\n%[1]s = append(%[1]s, %[5]s)\n}\n}", start, head, w.expr(inside, boolType), values)
}

// pack is a filter with a cursor, into a new slice or one that it may be reading.
func (w *writer) pack(s *scope) string {
	b, inside := *w.fullBuffer(*s), w.indexed(*s)
	if !w.rarely(3) {
		b = buffer{name: w.make(b.elem), elem: b.elem}
	}
	b.full = false
	return w.define(s, b, "%s, %s := %s, 0\n%s\nif %s {\n%[1]s[%[2]s] = %[6]s\n%[2]s++\n}\n}\n%[1]s = %[1]s[:%[2]s]",
		w.fresh("kept"), b.name, w.upToN(), w.expr(inside, boolType), w.expr(inside, b.elem))
}

// combining returns a statement that combines a value into target, with a result that no regrouping changes.
func (w *writer) combining(s scope, target string, t reflect.Type) string {
	forms := []string{"%s = min(%[1]s, %s)", "%s = max(%[1]s, %s)"}
	if isInteger(t) {
		forms = append(forms, "%s += %s", "%s += %s", "%s -= %s", "%s ^= %s", "%s |= %s", "%s *= %s | 1")
	}
	text := fmt.Sprintf(oneOf(w, forms...), target, w.expr(s, t))
	if w.rarely(4) {
		return fmt.Sprintf("if %s {\n%s\n}", w.expr(s, boolType), text)
	}
	return text
}

func (w *writer) scan(s *scope) string {
	t, inside := w.numberType(), w.indexed(*s)
	acc := w.accumulator(t).Name
	step := w.combining(inside, acc, t)
	if isFloat(t) && w.rarely(2) {
		step = acc + " += " + w.expr(inside, t)
		w.exact = true // nothing may read the slice, and then it is an accumulator
	}
	body := oneOf(w, "%[4]s\n%[1]s[i] = %[5]s", "%[1]s[i] = %[5]s\n%[4]s")
	return w.define(s, buffer{elem: t, full: true}, "%s := %s\n%s\n"+body+"\n}", w.make(t), w.upToN(), step, acc)
}

func (w *writer) histogram(s *scope) string {
	head, inside := w.each(*s)
	t, bins := w.numberType(), oneOf(w, 2, 5, 64, 256)
	key := fmt.Sprintf("uint(%s)%%%d", w.expr(inside, w.integerType()), bins)
	if b := w.fullBuffer(*s); w.rarely(5) {
		return fmt.Sprintf("if n >= %d {\n%s\n%s\n}\n}", bins, head, w.combining(inside, b.name+"["+key+"]", b.elem))
	}
	text := w.define(s, buffer{elem: t}, "%s := make([]%s, %d)", t, bins)
	return fmt.Sprintf("%s\n%s\n%s\n}", text, head, w.combining(inside, s.buffers[len(s.buffers)-1].name+"["+key+"]", t))
}

func (w *writer) search(s *scope) string {
	head, inside := w.each(*s)
	found := w.expr(inside, boolType)
	if !inside.inHelper && w.rarely(2) {
		found = "i >= n-n/4 && " + found
	}
	acc, exit := w.accumulator(w.numberType()), "break"
	if s.depth == 0 && w.rarely(3) {
		exit = w.returning(*s)
	}
	return fmt.Sprintf("%s\nif %s {\n%s = %s\n%s\n}\n}", head, found, acc.Name, w.expr(inside, acc.elem), exit)
}
