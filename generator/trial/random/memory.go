package random

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/futgen/futgen/generator/trial/driver"
)

// An index is an expression, and the length of a slice for which it is in range.
type index struct {
	text   string
	length Length
}

// A place is an element, or a part of one.
type place struct {
	text  string
	typ   reflect.Type
	slice string // the parameter that holds it
	at    string // its index or cell
}

func (w *writer) param(prefix string, shape shape, elem reflect.Type) *Param {
	flavour := oneOf(w, driver.SmallValues, driver.PlainValues, driver.WildValues, driver.WildValues)
	p := &Param{Name: w.fresh(prefix), shape: shape, elem: elem, flavour: flavour}
	w.Params = append(w.Params, p)
	return p
}

// input returns a parameter that the program does not write to.
func (w *writer) input(shape shape, elem reflect.Type) *Param {
	for _, p := range w.Params {
		if p.isInput && p.shape == shape && p.elem == elem && !w.rarely(3) {
			return p
		}
	}
	p := w.param("in", shape, elem)
	p.isInput = true
	return p
}

// written returns a parameter that other parts of the program may write to, at any index.
func (w *writer) written(shape shape, elem reflect.Type) *Param {
	for _, p := range w.Params {
		if !p.isInput && p.shape == shape && p.elem == elem {
			return p
		}
	}
	return w.param("out", shape, elem)
}

// offset returns an invariant from 0 to 8 that is not known until run time.
func (w *writer) offset() string {
	p := w.param("off", scalar, intType)
	p.flavour = driver.SmallValues
	return "(" + p.Name + "+4)"
}

// An access asks for a place of some type, at an index, in a parameter that slice supplies.
type access struct {
	scope
	typ   reflect.Type
	at    index
	slice func(shape, reflect.Type) *Param
}

var accesses = []construct[access]{
	{8, (*writer).element},
	{1, (*writer).field},
	{1, (*writer).arrayElement},
	{1, (*writer).subslice},
	{3, (*writer).matrixElement},
}

func (a access) flat(elem reflect.Type) string {
	p := a.slice(flat, elem)
	p.length = p.length.atLeast(a.at.length)
	return p.Name
}

func (w *writer) element(a access) string { return fmt.Sprintf("%s[%s]", a.flat(a.typ), a.at.text) }

func (w *writer) field(a access) string {
	elem := reflect.StructOf([]reflect.StructField{{Name: "A", Type: w.scalarType()}, {Name: "B", Type: a.typ}, {Name: "C", Type: a.typ}})
	return fmt.Sprintf("%s[%s].%s", a.flat(elem), a.at.text, oneOf(w, "B", "C"))
}

func (w *writer) arrayElement(a access) string {
	n := 2 + w.pick(3)
	return fmt.Sprintf("%s[%s][%d]", a.flat(reflect.ArrayOf(n, a.typ)), a.at.text, w.pick(n))
}

func (w *writer) subslice(a access) string {
	return fmt.Sprintf("%s[%s:][0]", a.flat(a.typ), a.at.text)
}

func (w *writer) matrixElement(a access) string {
	if a.cell == "" {
		return ""
	}
	p := a.slice(matrix, a.typ)
	p.length = Length{n: 1}
	return p.Name + a.cell
}

// gather returns an index that is read from memory.
func (w *writer) gather(s scope) index {
	at := access{at: oneOf(w, s.indices...), typ: intType, slice: func(_ shape, elem reflect.Type) *Param { return w.input(positions, elem) }}
	return index{w.element(at), Length{n: 1, more: 1}}
}

// reusable returns an output of type t that is in scope. One that other iterations may write is rare.
func (w *writer) reusable(s scope, t reflect.Type) (place, bool) {
	usable := s.own
	if w.rarely(12) {
		usable = s.indices
	}
	for _, p := range w.outputs {
		if p.typ == t && slices.ContainsFunc(usable, func(at index) bool { return at.text == p.at }) && w.rarely(2) {
			return p, true
		}
	}
	return place{}, false
}

func (w *writer) load(s scope, t reflect.Type) string {
	if text := w.bufferElement(s, t); text != "" {
		return text
	}
	if p, ok := w.reusable(s, t); ok {
		w.read[p.slice] = true
		return p.text
	}
	a := access{s, t, oneOf(w, s.indices...), w.input}
	switch {
	case w.rarely(12):
		a.at = w.gather(s)
	case w.dares(60):
		a.slice = func(shape shape, elem reflect.Type) *Param {
			p := w.written(shape, elem)
			w.read[p.Name] = true
			return p
		}
	}
	return choose(w, accesses, a)
}

// output returns a place to write to, which as a rule no other iteration touches.
func (w *writer) output(s scope, t reflect.Type) place {
	if p, ok := w.reusable(s, t); ok {
		return p
	}
	at := oneOf(w, s.own...)
	if w.rarely(60) {
		at = oneOf(w, with(s.indices, w.gather(s))...)
	}
	p := place{typ: t, at: at.text}
	p.text = choose(w, accesses, access{s, t, at, func(shape shape, elem reflect.Type) (param *Param) {
		if w.dares(60) {
			param = w.written(shape, elem)
		} else {
			param = w.param("out", shape, elem)
		}
		p.slice = param.Name
		return param
	}})
	// Reuse looks only for the index, so the place must need nothing else of its scope.
	if s.cell == "" || slices.Contains(s.own, at) {
		w.outputs = append(w.outputs, p)
	}
	return p
}
