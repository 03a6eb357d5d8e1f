package random

import (
	"fmt"
	"slices"
)

// This file writes the time loops of smooth programs, which reverse mode checkpoints.

// clock returns the header of a time loop.
func (w *smoother) clock() string {
	if w.nesting > 0 {
		return "for range n % 3"
	}
	return oneOf(w.writer, "for range 1 + n%6", "for t := 0.0; t < float64(n%6); t += 1.25", "for t := 0; t <= n%6; t++")
}

// steps writes a time loop, whose state is updated in place, swapped, rotated or replaced.
func (w *smoother) steps() string {
	start := w.expr(1, w.elements("i"))
	state, declaration := w.newSlice()
	spare, third := w.fresh("spare"), w.fresh("spare")
	declaration += fmt.Sprintf("%s, %s := make([]float64, n), make([]float64, n)\n_, _ = %[1]s, %[2]s\n", spare, third)
	if w.rarely(5) {
		declaration += fmt.Sprintf("%s = make([]float64, 2*n)\n%[1]s, %[2]s = %[1]s[:n], %[1]s[n:]\n", state, spare)
	}
	declaration += fmt.Sprintf("for i := range n {\n%s[i] = %s\n}\n", state, start)
	fill := func(to string, own ...string) string {
		if w.rarely(2) {
			leaves := slices.Concat(own, []string{state + "[i-1]", state + "[i]", state + "[i+1]"})
			return fmt.Sprintf("for i := 1; i < n-1; i++ {\n%s[i] = %s\n}\n", to, w.fading(leaves))
		}
		leaves := slices.Concat(own, w.elements("i", "(i+1)%n"), []string{state + "[i]"})
		return fmt.Sprintf("for i := range n {\n%s[i] = %s\n}\n", to, w.fading(leaves))
	}
	step := func() string {
		switch w.pick(6) {
		case 0:
			return fill(state)
		case 1, 2:
			return fill(spare, spare+"[i]") + fmt.Sprintf("%s, %s = %[2]s, %[1]s\n", spare, state)
		case 3:
			return fill(spare, third+"[i]") + fmt.Sprintf("%s, %s, %s = %[2]s, %[3]s, %[1]s\n", state, spare, third)
		}
		next := w.fresh("next")
		return fmt.Sprintf("%s := make([]float64, n)\n%s%s = %[1]s\n", next, fill(next), state)
	}
	return declaration + w.clock() + " {\n" + w.within(w.pick(2), func() string {
		switch w.pick(8) {
		case 0:
			return "for range rows % 3 {\n" + step() + "}\n"
		case 1:
			return "if " + w.test() + " {\n" + step() + "}\n"
		case 2:
			return step() + fmt.Sprintf("if n > 0 {\ntotal += %s[n/2] * a\n}\n", state)
		case 3:
			return step() + "if " + w.test() + " {\nbreak\n}\n"
		}
		return step()
	}) + "}\n"
}

// grid writes a time loop over a table, whose rows are new, views, or all the same.
func (w *smoother) grid() string {
	u, next, cells := w.fresh("grid"), w.fresh("grid"), w.fresh("cells")
	row := func() string {
		return oneOf(w.writer, "make([]float64, cols)", "make([]float64, cols)", cells+"[i*cols:(i+1)*cols]", cells+"[:cols]")
	}
	start := w.fading(w.elements("i*cols+j"))
	step := w.fading(append(w.elements("i*cols+j")[:1], u+"[i][j]", u+"[i-1][j]", u+"[i][j-1]", "("+u+"[i][j]-"+u+"[i][j-1])"))
	to, swap := u, ""
	if w.rarely(2) {
		to, swap = next, fmt.Sprintf("%s, %s = %[2]s, %[1]s\n", u, next)
	}
	return fmt.Sprintf("%s, %s, %s := make([][]float64, rows), make([][]float64, rows), make([]float64, n)\n_ = %[3]s\n"+
		"for i := range rows {\n%[1]s[i], %[2]s[i] = %[4]s, %[5]s\nfor j := range cols {\n%[1]s[i][j] = %[6]s\n}\n}\n"+
		"for range 1 + n%%4 {\nfor i := 1; i < rows; i++ {\nfor j := 1; j < cols; j++ {\n%[7]s[i][j] = %[8]s\n}\n}\n%[9]s}\n"+
		"for _, row := range %[1]s {\nfor _, v := range row {\ntotal += v * v / 64\n}\n}\n", u, next, cells, row(), row(), start, to, step, swap)
}
