package random

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// Tails returns a generator of the loops of [Programs] and [Idioms] within a function that allocates. That is compiled
// as a whole, so the passes see what a loop's own region never shows them: operands that are constant, new, or the very
// same value.
func Tails(name string) *rapid.Generator[*Program] {
	loops := rapid.OneOf(Programs(name).Filter(func(p *Program) bool { return !p.isChain() }), Idioms(name))
	return rapid.Custom(func(t *rapid.T) *Program {
		w := &writer{Program: loops.Draw(t, "loop"), t: t}
		var before, after string
		if w.rarely(6) {
			before = "rows = min(rows, cols)\ncols, n = rows, rows*rows\n"
		}
		renewed := false
		for _, p := range w.Params {
			if p.shape == flat && (!renewed || w.rarely(3)) {
				first, last := w.renew(p)
				before, after, renewed = before+first, after+last, true
			} else if w.rarely(2) {
				before += w.equate(p)
			}
		}
		end := strings.LastIndex(w.body, "\nreturn ") + 1
		w.body = before + w.body[:end] + after + w.body[end:]
		return w.Program
	})
}

// renew puts new memory in the place of a slice, and copies it back after the loop unless it is only read.
func (w *writer) renew(p *Param) (before, after string) {
	before = fmt.Sprintf("%sOld, %[1]sNew := %[1]s, make(%s, len(%[1]s))\n%[1]s = %[1]sNew\n", p.Name, p.typ())
	fill, back := fmt.Sprintf("copy(%sNew, %[1]sOld)\n", p.Name), fmt.Sprintf("copy(%sOld, %[1]sNew)\n", p.Name)
	if strings.HasPrefix(p.Name, "in") {
		return before + fill, ""
	}
	return before + oneOf(w, "", fill), back
}

// equate gives a parameter a constant or the value of another. The offsets, which must stay in range, keep theirs.
func (w *writer) equate(p *Param) string {
	others := slices.DeleteFunc(slices.Clone(w.Params), func(q *Param) bool {
		return q == p || q.shape != p.shape || q.elem != p.elem || q.length.atLeast(p.length) != q.length
	})
	switch {
	case strings.HasPrefix(p.Name, "off") || !slices.Contains(numbers, p.elem):
		return ""
	case len(others) > 0 && !w.rarely(4):
		w.exact = w.exact || isFloat(p.elem) || p.shape != scalar // its sums may now round, or feed themselves
		return p.Name + " = " + oneOf(w, others...).Name + "\n"
	case p.shape == scalar:
		w.exact = w.exact || isFloat(p.elem)
		return p.Name + " = " + w.literal(p.elem) + "\n"
	}
	return ""
}
