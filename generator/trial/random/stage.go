package random

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A chain is a function body made of stages, which hand slices to each other. Go leaves the capacity after a growing
// append open, so only the stage that declares a slice appends to it.

// A buffer is a slice variable of a chain.
type buffer struct {
	name string
	elem reflect.Type
	full bool // its length is always n
	open bool // its capacity may be one that append chose
}

var stages []construct[*scope]

func init() { // the table and its constructs refer to each other
	stages = []construct[*scope]{
		{12, (*writer).fill},
		{4, (*writer).update},
		{4, (*writer).consume},
		{2, (*writer).anyLoop},
		{2, (*writer).borrow},
		{2, (*writer).reslice},
		{3, (*writer).copyOrClear},
		{3, (*writer).cloneOrConcat},
		{3, (*writer).reassign},
		{3, (*writer).iterate},
		{3, (*writer).rowScratch},
		{3, (*writer).keptRows},
		{3, (*writer).joined},
		{3, (*writer).nested},
		{2, (*writer).freshFromHelper},
		{1, (*writer).earlyReturn},
		{4, (*writer).appending},
		{2, (*writer).pack},
		{3, (*writer).scan},
		{3, (*writer).histogram},
		{3, (*writer).search},
		{3, (*writer).soacGenerate},
		{5, (*writer).soacMap},
		{5, (*writer).soacFold},
		{2, (*writer).soacFilter},
		{2, (*writer).soacIndexed},
		{2, (*writer).soacRows},
	}
}

// stageConstructs is the size past which a stage gets only the simplest expressions.
const stageConstructs = 7

// accumulators stands in a return statement for the results that are not all known until the chain is complete.
const accumulators = "<accumulators>"

func (w *writer) chain() string {
	for range w.pick(3) {
		w.returned = append(w.returned, reflect.SliceOf(oneOf(w, w.palette...)))
	}
	w.returned = append(w.returned, intType)
	s := &scope{}
	lines := []string{w.borrow(s), w.stages(s, 2+w.pick(4))}
	w.fuel = stageConstructs
	lines = append(lines, w.consume(s), w.returning(*s))
	var names string
	for _, result := range w.Results {
		names += ", " + result.Name
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), accumulators, names)
}

func (w *writer) stages(s *scope, count int) string {
	var lines []string
	for range count {
		w.fuel, w.outputs = stageConstructs, nil
		lines = append(lines, choose(w, stages, s))
	}
	return strings.Join(lines, "\n")
}

// returning returns some slices, and the capacity of one.
func (w *writer) returning(s scope) string {
	var values []string
	capacity := "0"
	for _, t := range w.returned[:len(w.returned)-1] {
		b := w.buffer(s, func(b *buffer) bool { return b.elem == t.Elem() })
		if b == nil || w.rarely(12) {
			values = append(values, "nil")
			continue
		}
		if values = append(values, b.name); !b.open {
			capacity = "cap(" + b.name + ")"
		}
	}
	return "return " + list(append(values, capacity)) + accumulators
}

// buffer returns one that fits, most often a recent one, or nil.
func (w *writer) buffer(s scope, fits func(*buffer) bool) *buffer {
	fitting := slices.DeleteFunc(slices.Clone(s.buffers), func(b *buffer) bool { return !fits(b) })
	if len(fitting) == 0 {
		return nil
	}
	return fitting[len(fitting)-1-min(w.pick(len(fitting)), w.pick(len(fitting)))]
}

func (w *writer) anyBuffer(s scope) *buffer { return w.buffer(s, func(*buffer) bool { return true }) }
func (w *writer) fullBuffer(s scope) *buffer {
	return w.buffer(s, func(b *buffer) bool { return b.full })
}

// sibling returns a buffer with the same elements as b, which may be b.
func (w *writer) sibling(s scope, b *buffer) *buffer {
	return w.buffer(s, func(c *buffer) bool { return c.elem == b.elem })
}

// define adds b to the scope, and returns its declaration. In format, %[1]s is its name.
func (w *writer) define(s *scope, b buffer, format string, args ...any) string {
	b.name = w.fresh("s")
	s.buffers = with(s.buffers, &b)
	return fmt.Sprintf(format+"\n_ = %[1]s", append([]any{b.name}, args...)...)
}

// bufferElement returns an element of a full buffer as a t, if the scope has an index for one.
func (w *writer) bufferElement(s scope, t reflect.Type) string {
	indices := slices.DeleteFunc(slices.Clone(s.indices), func(at index) bool { return at.length != Length{n: 1} })
	if len(s.buffers) == 0 || len(indices) == 0 || w.rarely(6) {
		return ""
	}
	b := w.fullBuffer(s)
	return convert(fmt.Sprintf("%s[%s]", b.name, oneOf(w, indices...).text), b.elem, t)
}

// indexed returns the scope within a loop of i up to n.
func (w *writer) indexed(s scope) scope {
	s.variables = with(s.variables, variable{"i", intType})
	return w.over(s, "i", "n", Length{n: 1})
}

// given returns a scope that holds no memory, and the variable e.
func given(s scope, e reflect.Type) scope {
	return scope{variables: with(s.variables, variable{"e", e}), inHelper: true}
}

// each returns the head of a loop that has an element of a buffer or an index i, and the scope within.
func (w *writer) each(s scope) (head string, inside scope) {
	if b := w.anyBuffer(s); !b.full || w.rarely(3) {
		return "for _, e := range " + b.name + " {\n_ = e", given(s, b.elem)
	}
	return w.upToN(), w.indexed(s)
}

func (w *writer) upToN() string {
	if w.rarely(4) {
		return w.counting("i", "n") + "\n_ = i"
	}
	return "for i := range n {\n_ = i"
}

func (w *writer) make(t reflect.Type) string {
	return fmt.Sprintf("make([]%s, n%s)", t, oneOf(w, "", "", "", ", n+3"))
}

// filling writes a loop that sets most or all elements of a full slice.
func (w *writer) filling(s scope, name string, t reflect.Type) string {
	s = w.indexed(s)
	text := fmt.Sprintf("%s[%s] = %s", name, oneOf(w, "i", "i", "i", "i", "n-1-i"), w.expr(s, t))
	if w.rarely(8) {
		text = fmt.Sprintf("if %s {\n%s\n}", w.expr(s, boolType), text)
	}
	return fmt.Sprintf("%s\n%s\n}", w.upToN(), text)
}

func (w *writer) fill(s *scope) string {
	before, t := *s, w.numberType()
	text := w.define(s, buffer{elem: t, full: true}, "%s := %s", w.make(t))
	return text + "\n" + w.filling(before, s.buffers[len(s.buffers)-1].name, t)
}

func (w *writer) update(s *scope) string {
	b := w.fullBuffer(*s)
	w.read[b.name] = true
	return fmt.Sprintf("%s\n%s\n}", w.upToN(), w.assign(w.indexed(*s), b.name+"[i]", variable{b.name, b.elem}))
}

// consume makes what the chain has computed visible.
func (w *writer) consume(s *scope) string {
	head, inside := w.each(*s)
	if inside.inHelper || w.rarely(2) {
		t := w.integerType()
		return fmt.Sprintf("%s\n%s = %[2]s%s + %s\n}", head, w.accumulator(t).Name, oneOf(w, "", "", "", "*3"), w.expr(inside, t))
	}
	return fmt.Sprintf("%s\n%s\n}", head, w.store(inside))
}

func (w *writer) anyLoop(s *scope) string {
	w.fuel *= 2
	return choose(w, outerLoops, *s)
}

func (w *writer) borrow(s *scope) string {
	p := w.param("lent", flat, oneOf(w, w.palette...))
	p.length = Length{n: 1}
	return w.define(s, buffer{elem: p.elem, full: true}, "%s := %s[:n]", p.Name)
}

func (w *writer) reslice(s *scope) string {
	b := *w.anyBuffer(*s)
	cut := oneOf(w, "[:]", "[:len(%s):len(%s)]", "[len(%s)/2:]", "[:len(%s)/2]", "[min(1, len(%s)):]")
	b.full = b.full && !strings.ContainsAny(cut, "12")
	return w.define(s, b, "%s := %s", b.name+strings.ReplaceAll(cut, "%s", b.name))
}

func (w *writer) copyOrClear(s *scope) string {
	src := w.anyBuffer(*s)
	switch dst := w.sibling(*s, src); {
	case w.rarely(4):
		return fmt.Sprintf("clear(%s%s)", src.name, oneOf(w, "", "[len("+src.name+")/2:]"))
	case dst != src:
		return fmt.Sprintf("copy(%s, %s)", dst.name, src.name)
	}
	return w.define(s, buffer{elem: src.elem, full: true}, "%s := %s\ncopy(%[1]s%[3]s, %s)", w.make(src.elem), oneOf(w, "", "[n/3:]"), src.name)
}

func (w *writer) cloneOrConcat(s *scope) string {
	b := w.anyBuffer(*s)
	if w.rarely(2) {
		return w.define(s, buffer{elem: b.elem, full: b.full, open: true}, oneOf(w, "%s := slices.Clone(%s)", "%s := append(%[2]s[:0:0], %[2]s...)"), b.name)
	}
	return w.define(s, buffer{elem: b.elem, open: true}, "%s := slices.Concat(%s, %s)", b.name, w.sibling(*s, b).name)
}

// condition returns an invariant that is true at some sizes.
func (w *writer) condition() string { return oneOf(w, "n > 5", "rows%2 == 1", "cols > 3", "n < 20") }

func (w *writer) reassign(s *scope) string {
	a := w.anyBuffer(*s)
	b := w.buffer(*s, func(b *buffer) bool { return b != a && b.elem == a.elem && b.full == a.full })
	if b == nil {
		return ""
	}
	a.open = a.open || b.open || s.depth > 0 // in a loop, a later stage may run first
	b.open = a.open
	text := fmt.Sprintf(oneOf(w, "%s, %s = %[2]s, %[1]s", "%[2]s = %[1]s"), a.name, b.name)
	if w.rarely(2) {
		return text
	}
	return fmt.Sprintf("if %s {\n%s\n}", w.condition(), text)
}

// nested puts stages in a loop or a branch.
func (w *writer) nested(s *scope) string {
	if s.depth > 0 {
		return ""
	}
	body := func() string {
		inside := s.deeper()
		return w.stages(&inside, 1+w.pick(2)) + "\n" + oneOf(w, w.reassign, w.reassign, w.consume)(&inside)
	}
	if w.rarely(2) {
		return fmt.Sprintf("%s\n%s\n}", w.steps(), body())
	}
	return fmt.Sprintf("if %s {\n%s\n} else {\n%s\n}", w.condition(), body(), body())
}

func (w *writer) freshFromHelper(s *scope) string {
	b, t, name := w.anyBuffer(*s), w.numberType(), w.fresh("fresh"+w.Name+"_")
	helper := fmt.Sprintf("func %s(x []%s) []%s {\n%sy := make([]%[3]s, len(x))\nfor i, e := range x {\ny[i] = %[5]s\n}\nreturn y\n}",
		name, b.elem, t, oneOf(w, "", "if len(x) == 0 {\nreturn nil\n}\n"), w.expr(given(scope{}, b.elem), t))
	w.helpers = append(w.helpers, helper)
	return w.define(s, buffer{elem: t, full: b.full}, "%s := %s(%s)", name, b.name)
}

func (w *writer) earlyReturn(s *scope) string {
	if s.depth > 0 { // what is known of capacities could still change
		return ""
	}
	return fmt.Sprintf("if %s {\n%s\n}", oneOf(w, "n == 0", "n == 7", "rows == 3"), w.returning(*s))
}
