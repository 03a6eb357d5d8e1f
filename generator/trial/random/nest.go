package random

import (
	"fmt"
	"go/format"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// Nests returns a generator of files of the given package, each with one entry of the given name. The entry is affine
// loops over the grids a, b and c, of m rows and n columns, and is meant for the polyhedral scheduler.
//
//	go test -run Nests -from 1000 -programs 500 -timeout 0 -v
func Nests(pkg, name string) *rapid.Generator[[]byte] {
	return rapid.Custom(func(t *rapid.T) []byte {
		w := &nestWriter{writer: &writer{t: t}}
		w.elem, w.layout = oneOf(w.writer, "int32", "float64", "int64", "float32", "uint8"), oneOf(w.writer, layouts...)
		body := oneOf(w.writer, w.sweep, w.sweep, w.timeLoop, w.timeLoop, w.timeLoop, w.swapping, w.swapping, w.scratchRow, w.pivot, w.handTiled, w.folding)()
		text := fmt.Sprintf("package %s\n\n%s//\n//futgen:entry exact\nfunc %s(steps, m, n, stride int, a, b, c %s, row []%s) %[4]s {\n%[6]s\nreturn a\n}\n",
			pkg, w.calls(), name, w.layout.slices+w.elem, w.elem, body)
		source, err := format.Source([]byte(text))
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		return source
	})
}

// A layout is a way to hold a grid. Its formats take the grid and two indices, and the element type.
type layout struct{ slices, element, make string }

var layouts = []layout{
	{"[]", "%s[(%s)*n+%s]", "Plain[%s](n)"},
	{"[]", "%s[(%s)*stride+%s]", "Plain[%s](rows*(cols+3))"},
	{"[]", "%s[(%s)*(n+2)+%s+1]", "Plain[%s](rows*(cols+2))"},
	{"[]", "%s[(%s)*n:][:n][%s]", "Plain[%s](n)"},
	{"[][]", "%s[%s][%s]", "Rows(Plain[%s](n), rows, cols)"},
}

type nestWriter struct {
	*writer
	elem   string
	layout layout
}

func (w *nestWriter) calls() string {
	grid := fmt.Sprintf(w.layout.make, w.elem)
	setups := []string{"", "c = a; ", "b = a; ", "b = b[:max(len(b)-1, 0)]; "}
	if w.layout.slices == "[][]" {
		setups = append(setups, "if rows > 2 { a[2] = a[2][:cols/2] }; ", "if rows > 2 { b[2] = a[1] }; ")
	}
	var calls strings.Builder
	for _, setup := range []string{setups[0], oneOf(w.writer, setups[1:]...)} {
		fmt.Fprintf(&calls, "// call any: a, b, c := %[1]s, %[1]s, %[1]s; %[2]s(rows+%[3]d)%%11, rows, cols, cols+3, a, b, c, Plain[%[4]s](cols)\n",
			grid, setup, w.pick(6), w.elem)
	}
	return calls.String()
}

func (w *nestWriter) at(grid, i, j string) string { return fmt.Sprintf(w.layout.element, grid, i, j) }

func (w *nestWriter) grid() string { return oneOf(w.writer, "a", "b", "c") }

// near returns an index at most one away from i.
func (w *nestWriter) near(i string) string { return i + oneOf(w.writer, "", "", "-1", "+1") }

// mix combines terms so that a change of any, or of their order, shows.
func (w *nestWriter) mix(terms ...string) string {
	if strings.HasPrefix(w.elem, "float") {
		return fmt.Sprintf("(%s + 1) / %d", strings.Join(terms, " + "), len(terms)+1)
	}
	return strings.Join(terms, "*3 + ") + " + 1"
}

// update assigns to an element of a grid a mix of its neighbours in some others.
func (w *nestWriter) update(to, i, j string, from ...string) string {
	var terms []string
	for range 1 + w.pick(4) {
		terms = append(terms, w.at(oneOf(w.writer, from...), w.near(i), w.near(j)))
	}
	if w.rarely(6) {
		terms = append(terms, "row["+j+"]")
	}
	return w.at(to, i, j) + oneOf(w.writer, " = ", " = ", " = ", " += ") + w.mix(terms...)
}

// loop runs index over the inside of 0..limit.
func (w *nestWriter) loop(index, limit, body string) string {
	head := oneOf(w.writer, "@ := 1; @ < $-1; @++", "@ := 1; @ <= $-2; @++", "@ := 2; @ < $-1; @++")
	if w.rarely(6) {
		head = oneOf(w.writer, "@ := $-2; @ > 0; @--", "@ := 1; @ < $-1; @ += 2")
	}
	return "for " + strings.NewReplacer("@", index, "$", limit).Replace(head) + " {\n" + body + "\n}"
}

// over runs body for the i and j of some shape, in either order.
func (w *nestWriter) over(body string) string {
	switch w.pick(12) {
	case 0:
		return w.loop("i", "m", w.loop("j", "min(i+2, n)", body))
	case 1:
		condition := oneOf(w.writer, "i+j < n", "i != j", "i > 2 && j < n-3", "i == 3 || j > i", "steps > 4", "row[j] > 1")
		return w.loop("i", "m", w.loop("j", "n", "if "+condition+" {\n"+body+"\n}"))
	case 2, 3:
		return w.loop("j", "n", w.loop("i", "m", body))
	}
	return w.loop("i", "m", w.loop("j", "n", body))
}

// sweep is one or two nests over the grids, which may work in place.
func (w *nestWriter) sweep() string {
	to := w.grid()
	switch w.pick(8) {
	case 0:
		return w.loop("i", "min(m, n)", w.loop("j", "min(m, n)", w.at(to, "i", "j")+" = "+w.mix(w.at(w.grid(), "j", w.near("i")))))
	case 1:
		sum := fmt.Sprintf("var sum %s\nfor k := i; k < min(m, i+4); k++ {\nsum += %s\n}\n", w.elem, w.at(w.grid(), "k", "j"))
		return w.over(sum + w.at(to, "i", "j") + " = " + w.mix("sum"))
	case 2:
		return w.loop("i", "m", w.loop("j", "n", w.update(to, "i", "j", "a", "b", "c"))+"\n"+w.loop("j", "n", w.update(w.grid(), "i", "j", to)))
	case 3:
		return w.over(w.update(to, "i", "j", "a", "b") + "\n" + w.update(w.grid(), "i", "j", "b", "c"))
	case 4:
		return w.over("row[j] += " + w.at(to, "i", "j"))
	}
	return w.over(w.update(to, "i", "j", to, w.grid()))
}

func (w *nestWriter) inTime(body ...string) string {
	head := oneOf(w.writer, "for range steps", "for t := 0; t < steps; t++", "for t := 1; t <= steps; t++", "for t := steps; t > 0; t--")
	return head + " {\n" + strings.Join(body, "\n") + "\n}"
}

// step is a sweep from some grids to another: over all rows, or along one.
func (w *nestWriter) step(oneRow bool, to string, from ...string) string {
	if oneRow {
		return w.loop("j", "n", w.update(to, "1", "j", from...))
	}
	return w.over(w.update(to, "i", "j", from...))
}

func (w *nestWriter) timeLoop() string {
	oneRow := w.rarely(6)
	body := []string{w.step(oneRow, "b", "a"), w.step(oneRow, "a", "b", "c")}
	switch w.pick(6) {
	case 0:
		body = []string{w.sweep()}
	case 1:
		body = slices.Insert(body, w.pick(3), oneOf(w.writer, w.sweep(), w.step(true, w.grid(), w.grid())))
	}
	return w.inTime(body...)
}

func (w *nestWriter) swapping() string {
	if w.rarely(4) {
		odd := oneOf(w.writer, "t%2 == 1", "t&1 == 0", "(t+1)%3 != 0")
		return "for t := range steps {\nfrom, to := a, b\nif " + odd + " {\nfrom, to = b, a\n}\n" + w.step(w.rarely(6), "to", "from") + "\n}"
	}
	if w.rarely(3) {
		return w.inTime(w.step(w.rarely(6), "c", "a", "b"), "a, b, c = b, c, a")
	}
	return w.inTime(w.step(w.rarely(6), "b", "a", "a", "c"), oneOf(w.writer, "a, b = b, a", "old := a\na = b\nb = old"))
}

// scratchRow passes each row through one buffer, which may keep something of the row before.
func (w *nestWriter) scratchRow() string {
	to := w.grid()
	fill := "row[j] = " + w.mix(w.at(to, "i", "j"), w.at(w.grid(), w.near("i"), "j"))
	use := w.at(to, "i", "j") + " = " + w.mix("row["+w.near("j")+"]", "row["+w.near("j")+"]")
	if w.rarely(4) {
		return w.loop("i", "m", w.loop("j", "n", fill)+"\n"+w.loop("j", "n", use))
	}
	return w.loop("i", "m", "for j := range n {\n"+fill+"\n}\n"+w.loop("j", "n", use))
}

// pivot updates each row from one of them, which may change on the way.
func (w *nestWriter) pivot() string {
	first := oneOf(w.writer, "first := "+w.at("a", "i", "k"), "first := "+w.at("b", "i", "k"))
	update := w.at("a", "i", "j") + " = " + w.mix(w.at("a", "i", "j"), "first", w.at("a", w.near("k"), "j"))
	return w.loop("k", "min(steps, m, n)", w.loop("i", "m", first+"\n"+w.loop("j", "n", update)))
}

// folding updates each element once for each k, with the three loops in any order.
func (w *nestWriter) folding() string {
	terms := []string{w.at("a", "i", "j"), w.at("b", "i", "k"), w.at(oneOf(w.writer, "c", "c", "c", "a"), "k", w.near("j"))}
	if w.rarely(6) {
		terms = append(terms, w.at("a", w.near("i"), w.near("j")))
	}
	body := w.at("a", "i", "j") + " = " + w.mix(terms...)
	loops := [][2]string{{"i", "m"}, {"j", "n"}, {"k", "min(steps, m, n)"}}
	for len(loops) > 0 {
		at := w.pick(len(loops))
		body, loops = w.loop(loops[at][0], loops[at][1], body), slices.Delete(loops, at, at+1)
	}
	return body
}

func (w *nestWriter) handTiled() string {
	size, overlap := oneOf(w.writer, "4", "steps+1", "stride"), oneOf(w.writer, "", "", "", "+1")
	return fmt.Sprintf("for s := 1; s < m-1; s += %[1]s {\nfor i := s; i < min(s+%[1]s%s, m-1); i++ {\n%s\n}\n}", size, overlap,
		w.loop("j", "n", w.update("a", "i", "j", "b", w.grid())))
}
