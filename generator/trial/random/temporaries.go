package random

import "fmt"

// The stages in this file make slices that the memory passes can merge or use again.

func (w *writer) steps() string {
	return oneOf(w, "for range 3 {", "for range cols % 4 {", "for range rows % 3 {")
}

// iterate replaces a buffer again and again, with new slices or with two that alternate.
func (w *writer) iterate(s *scope) string {
	b, next := w.fullBuffer(*s), w.fresh("next")
	declaration, loop := next+" := "+w.make(b.elem), w.filling(*s, next, b.elem)
	if w.rarely(2) {
		return fmt.Sprintf("%s\n%s\n%s\n%s, %s = %[5]s, %[4]s\n}", declaration, w.steps(), loop, b.name, next)
	}
	return fmt.Sprintf("%s\n%s\n%s\n%s = %s\n}", w.steps(), declaration, loop, b.name, next)
}

// inCell returns the scope within loops of i up to rows and j up to cols.
func (s scope) inCell() scope {
	s.indices = []index{{"i*cols+j", Length{n: 1}}, {"j*rows+i", Length{n: 1}}, {"j", Length{cols: 1}}}
	s.variables = with(s.variables, variable{"j", intType})
	return s
}

// rowScratch makes a slice in each iteration of a loop that can be parallel.
func (w *writer) rowScratch(s *scope) string {
	t := w.numberType()
	return w.define(s, buffer{elem: t, full: true},
		"%s := %s\nfor i := range rows {\nrow := make([]%s, cols)\nfor j := range %s {\nrow[j] = %s\n}\nfor j := range cols {\n%[1]s[i*cols+j] = %[6]s\n}\n}",
		w.make(t), t, oneOf(w, "cols", "row", "min(i, cols)"), w.expr(s.inCell(), t), oneOf(w, "row[j]", "row[cols-1-j]", "row[j] - row[j/2]"))
}

// keptRows makes a slice in each iteration, and reads them all afterwards.
func (w *writer) keptRows(s *scope) string {
	t, m := w.numberType(), w.fresh("m")
	text := fmt.Sprintf("%s := make([][]%s, rows)\nfor i := range %[1]s {\n%[1]s[i] = make([]%[2]s, cols)\nfor j := range cols {\n%[1]s[i][j] = %[3]s\n}\n}\n",
		m, t, w.expr(s.inCell(), t))
	if w.rarely(3) { // which must not reach the next row
		text += fmt.Sprintf("if rows > 1 {\n%s[0] = append(%[1]s[0], 1)\n}\n", m)
	}
	return text + w.define(s, buffer{elem: t, full: true}, "%s := %s\nfor i := range rows {\nfor j := range cols {\n%[1]s[i*cols+j] = %[3]s[%s][j]\n}\n}",
		w.make(t), m, oneOf(w, "i", "rows-1-i", "i/2"))
}

// joined concatenates two slices that nothing else uses, and that are hard to fuse.
func (w *writer) joined(s *scope) string {
	t := w.numberType()
	var text string
	var parts []string
	for range 2 {
		part := w.fresh("part")
		text += fmt.Sprintf("%s := %s\n%s\n", part, w.make(t), w.filling(*s, part, t))
		text += fmt.Sprintf("for i := 1; i < n; i++ {\n%s[i] = max(%[1]s[i], %[1]s[i/2])\n}\n", part)
		parts = append(parts, part)
	}
	return text + w.define(s, buffer{elem: t, open: true}, "%s := slices.Concat(%s)", list(parts))
}
