package random

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A smooth program is one that finite differences can judge. Its floats stay small, it has corners but no jumps, and
// what it carries from one iteration to the next fades. Its slices all have length n, unless a stage keeps one to itself.

const smoothParams = "n, rows, cols int, x, y, fixed []float64, m [][]float64, at []int, a float64"

// SmoothSources returns a generator of files of the given package, each with one entry that has derivatives.
func SmoothSources(pkg, name string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		w := &smoother{writer: &writer{t: t, fuel: maxConstructs}, slices: []string{"x", "y"}, scalars: []string{"a", "total"}}
		if w.rarely(3) {
			w.writable = []string{"y"}
		}
		body := w.stages(2 + w.pick(4))
		body += fmt.Sprintf("for i := range n {\n_ = i\ntotal += %s / 64\n}\n", w.expr(2, w.elements("i")))
		modes, results, returned := []string{"grad", "jvp", "hvp"}, "float64", "total"
		if w.rarely(2) {
			modes, results, returned = []string{"vjp", "jvp"}, "(float64, []float64)", "total, "+w.slices[len(w.slices)-1]
		}
		var head strings.Builder
		with := oneOf(w.writer, "x y m a", "x y", "y a", "x")
		for _, mode := range modes {
			args := "n, rows, cols, %s, Plain[float64](n), Rows(Plain[float64](n), rows, cols), Indices(n, n), 0.6"
			fmt.Fprintf(&head, "// call %s: "+args+"\n", mode, "Plain[float64](n), Plain[float64](n)")
			if w.writesArgument {
				fmt.Fprintf(&head, "// call %s shared: v := Plain[float64](n+1); "+args+"\n", mode, oneOf(w.writer, "v[:n], v[:n]", "v[1:], v[:n]", "v[:n], v[1:]"))
			}
		}
		head.WriteString("//\n//futgen:entry\n")
		for _, mode := range modes {
			if mode == "hvp" {
				with = with[:1]
			}
			fmt.Fprintf(&head, "//futgen:%s %s\n", mode, with)
		}
		return fmt.Sprintf("package %s\n\nimport \"math\"\n\nvar _ = math.Pi\n\n%sfunc %s(%s) %s {\ntotal := 0.0\n%sreturn %s\n}\n",
			pkg, &head, name, smoothParams, results, body, returned)
	})
}

// A smoother writes one smooth program.
type smoother struct {
	*writer
	slices, writable, scalars []string
	nesting                   int // of stages within stages
	writesArgument            bool
}

func (w *smoother) stages(count int) (text string) {
	for range count {
		text += smoothStages[w.pick(len(smoothStages))](w)
	}
	return text
}

// within writes some stages whose variables end with them.
func (w *smoother) within(count int, last func() string) string {
	defer func(outer smoother) {
		w.slices, w.writable, w.scalars, w.nesting = outer.slices, outer.writable, outer.scalars, outer.nesting
	}(*w)
	if w.nesting++; w.nesting > 2 {
		count = 0
	}
	return w.stages(count) + last()
}

// elements returns an element of each slice, and some values that may stand in for one.
func (w *smoother) elements(indices ...string) (leaves []string) {
	for _, index := range indices {
		for _, s := range w.slices[max(len(w.slices)-3, 0):] {
			leaves = append(leaves, s+"["+index+"]")
		}
	}
	return append(leaves, "math.Sin("+oneOf(w.writer, w.scalars...)+"/64)", "fixed["+indices[0]+"]")
}

var smoothForms = []string{
	"(%s + %s/2)", "(%s/2 - %s)", "(%s * %s / 4)", "math.Sin(%s + %s)", "math.Tanh(%s) * math.Cos(%s)", "(%s / math.Sqrt(1 + math.Pow(%s, 2)))",
	"max(%s, %s/2+0.01)", "min(%s, 0.03-%s/3)", "math.Abs(%s - %s/4 + 0.02)",
}

func (w *smoother) expr(depth int, leaves []string) string {
	if depth == 0 || w.rarely(5) {
		return oneOf(w.writer, leaves...)
	}
	return fmt.Sprintf(oneOf(w.writer, smoothForms...), w.expr(depth-1, leaves), w.expr(depth-1, leaves))
}

// fading returns an expression that changes less than the values in it do.
func (w *smoother) fading(leaves []string) string { return "math.Sin(" + w.expr(2, leaves) + "/2)/2" }

func (w *smoother) condition() string {
	return oneOf(w.writer, "i%3 == 1", "at[i]%2 == 0", "fixed[i] > 1", "math.Exp(fixed[i]) < 3")
}

func (w *smoother) test() string { return oneOf(w.writer, "rows > cols", "n%2 == 1", "a > 0") }

func (w *smoother) loop(body string) string {
	if w.rarely(4) {
		body = "if " + w.condition() + " {\n" + body + "\n}"
	}
	return oneOf(w.writer, "for i := range n", "for i := 0; i < n; i++", "for i := n - 1; i >= 0; i--") + " {\n_ = i\n" + body + "\n}\n"
}

// target returns a slice to write to, and its declaration if it is new.
func (w *smoother) target() (name, declaration string) {
	if len(w.writable) > 0 && w.rarely(2) {
		name = oneOf(w.writer, w.writable...)
		w.writesArgument = w.writesArgument || name == "y"
		return name, ""
	}
	return w.newSlice()
}

func (w *smoother) newSlice() (name, declaration string) {
	name = w.fresh("v")
	w.slices, w.writable = append(slices.Clip(w.slices), name), append(slices.Clip(w.writable), name)
	return name, name + " := make([]float64, n)\n_ = " + name + "\n"
}

func (w *smoother) newScalar() (name, declaration string) {
	name, start := w.fresh("s"), oneOf(w.writer, "0.25", "a", "math.Sin(total/64)")
	w.scalars = append(slices.Clip(w.scalars), name)
	return name, name + " := " + start + "\n_ = " + name + "\n"
}

// smoothStages is set in init, since stages hold stages.
var smoothStages []func(*smoother) string

func init() {
	smoothStages = []func(*smoother) string{
		(*smoother).elementwise, (*smoother).elementwise, (*smoother).stencil, (*smoother).indirect, (*smoother).fold, (*smoother).recurrence,
		(*smoother).byRows, (*smoother).iterate, (*smoother).branch, (*smoother).steps, (*smoother).steps, (*smoother).filter, (*smoother).table,
		(*smoother).grid, (*smoother).product, (*smoother).steps, (*smoother).alias, (*smoother).tangle, (*smoother).cursor, (*smoother).points,
	}
}

func (w *smoother) assign() string { return oneOf(w.writer, " = ", " = ", " += ", " -= ") }

func (w *smoother) elementwise() string {
	value := w.fading(w.elements("i", oneOf(w.writer, "i", "n-1-i", "0")))
	to, declaration := w.target()
	return declaration + w.loop(to+"[i]"+w.assign()+value)
}

func (w *smoother) stencil() string {
	value := w.fading(w.elements("i-1", "i", "i+1"))
	to, declaration := w.target()
	return fmt.Sprintf("%sfor i := 1; i < n-1; i++ {\n%s[%s]%s%s\n}\n", declaration, to, oneOf(w.writer, "i", "i", "i+1"), w.assign(), value)
}

func (w *smoother) indirect() string {
	value := w.fading(w.elements("i", "at[i]"))
	to, declaration := w.target()
	return declaration + w.loop(to+oneOf(w.writer, "[i]", "[at[i]]")+w.assign()+value)
}

func (w *smoother) fold() string {
	term := w.expr(2, w.elements("i"))
	s, declaration := w.newScalar()
	return declaration + w.loop(fmt.Sprintf(oneOf(w.writer, "%s += %s / float64(n)", "%s -= %s / float64(n)", "%s *= 1 + %s/float64(8*n)",
		"%s = max(%[1]s, %s+fixed[i])", "if v := %[2]s + fixed[i]; v < %[1]s {\n%[1]s = v\n}", "%s = %s"), s, term))
}

func (w *smoother) recurrence() string {
	leaves := w.elements("i")
	s, scalar := w.newScalar()
	to, declaration := w.target()
	body := fmt.Sprintf("%s = %s\n%s[i] = %[1]s", s, w.fading(append(leaves, s, s)), to)
	if w.rarely(3) {
		body += "\nif math.Exp(fixed[i]) > 52 {\nbreak\n}"
	}
	return scalar + declaration + w.loop(body)
}

func (w *smoother) byRows() string {
	leaves := append(w.elements("i*cols+j", "j"), "m[i][j]", "m[i][j]")
	first, second := w.fading(leaves), w.fading(append(leaves, "row[j]", "row[cols-1-j]", "sum"))
	to, declaration := w.target()
	outside, inside := "", "row := make([]float64, cols)\n"
	if w.rarely(3) {
		outside, inside = inside, outside
	}
	return fmt.Sprintf("%s{\n%sfor i := range rows {\n_ = i\n%ssum := 0.0\nfor j := range cols {\nrow[j]%s%s\nsum += row[j] / float64(cols)\n}\n"+
		"for j := range cols {\n_ = j\n%s\n}\n}\n}\n", declaration, outside, inside, oneOf(w.writer, " = ", " = row[j]/2 + "), first,
		fmt.Sprintf(oneOf(w.writer, "%s[i*cols+j] = %s", "%s[j] += %s / float64(rows)", "%s[i] += %s / float64(cols)", "_ = %s\ntotal += %s / 64"), to, second))
}

func (w *smoother) iterate() string {
	start, step := w.expr(1, w.elements("i")), w.fading(append(w.elements("i"), "v", "v"))
	to, declaration := w.target()
	return declaration + w.loop(fmt.Sprintf("v := %s\nfor k := at[i] %% %s; k > 0; k /= 2 {\nv = v/4 + %s\n}\n%s[i] = v/4", start, oneOf(w.writer, "5", "9"), step, to))
}

func (w *smoother) nothing() string { return "" }

func (w *smoother) branch() string {
	return fmt.Sprintf("if %s {\n%s} else {\n%s}\n", w.test(), w.within(1, w.elementwise), w.within(w.pick(2), w.nothing))
}

func (w *smoother) filter() string {
	kept, value := w.fresh("kept"), w.expr(2, w.elements("i"))
	return fmt.Sprintf("var %s []float64\nfor i := range n {\nif %s {\n%[1]s = append(%[1]s, %[3]s)\n}\n}\nfor i, v := range %[1]s {\n_ = i\ntotal += math.Sin(v+%[4]s) / 64\n}\n",
		kept, w.condition(), value, w.expr(1, w.elements("i")))
}

// table writes rows that are new, or views of a slice.
func (w *smoother) table() string {
	table, value := w.fresh("table"), w.fading(w.elements("i*cols+j"))
	row := "make([]float64, cols)"
	if w.rarely(2) {
		view, declaration := w.newSlice()
		return declaration + w.rowsOf(table, view+"[i*cols:(i+1)*cols]", value)
	}
	return w.rowsOf(table, row, value)
}

func (w *smoother) rowsOf(table, row, value string) string {
	return fmt.Sprintf("%s := make([][]float64, rows)\nfor i := range rows {\n%[1]s[i] = %[2]s\nfor j := range cols {\n%[1]s[i][j] = %[3]s\n}\n}\n"+
		"for i, row := range %[1]s {\nfor j, v := range row {\ntotal += v * %[1]s[rows-1-i][j] / 64\n}\n}\n", table, row, value)
}

// product writes a matrix product of a small depth.
func (w *smoother) product() string {
	left, right := oneOf(w.writer, w.slices...), oneOf(w.writer, w.slices...)
	to, declaration := w.target()
	term, depth := fmt.Sprintf("%s[i*cols+k] * %s[k*cols+j] / 512", left, right), "min(rows, cols, 17)"
	if w.rarely(2) {
		return fmt.Sprintf("%sfor i := range rows {\nfor k := range %s {\nfor j := range cols {\n%s[i*cols+j] += %s\n}\n}\n}\n", declaration, depth, to, term)
	}
	return fmt.Sprintf("%sfor i := range rows {\nfor j := range cols {\nsum := 0.0\nfor k := range %s {\nsum += %s\n}\n%s[i*cols+j] = %s\n}\n}\n",
		declaration, depth, term, to, w.fading(append(w.elements("j")[:1], "sum", "sum")))
}

// alias gives another name to one of two slices.
func (w *smoother) alias() string {
	name, from := w.fresh("v"), w.slices
	if len(w.writable) > 0 && w.rarely(2) {
		from, w.writable = w.writable, append(slices.Clip(w.writable), name)
		w.writesArgument = w.writesArgument || slices.Contains(from, "y")
	}
	w.slices = append(slices.Clip(w.slices), name)
	return fmt.Sprintf("%s := %s\nif %s {\n%[1]s = %[4]s\n}\n_ = %[1]s\n", name, oneOf(w.writer, from...), w.test(), oneOf(w.writer, from...))
}

// tangle writes a nest of several statements, which read and write near each other.
func (w *smoother) tangle() string {
	first, declaration := w.target()
	second, another := w.target()
	header, indices := "for i := 1; i < n-1; i++ {\n%s}\n", []string{"i", "i", "i", "i-1", "i+1", "0"}
	switch w.pick(4) {
	case 0:
		header, indices = "for i := 0; i+1 < n; i += 2 {\n%s}\n", []string{"i", "i+1", "i/2"}
	case 1:
		header = "for i := range rows {\nfor j := " + oneOf(w.writer, "0; j < cols", "i; j < min(cols, i+3)") + "; j++ {\n_, _ = i, j\n%s}\n}\n"
		indices = []string{"i*cols+j", "i*cols+j", "j*rows+i", "i*cols", "j", "i"}
	}
	element := func() string { return oneOf(w.writer, first, second) + "[" + oneOf(w.writer, indices...) + "]" }
	body := ""
	for range 1 + w.pick(3) {
		value := w.fading([]string{element(), element(), oneOf(w.writer, w.slices...) + "[" + oneOf(w.writer, indices...) + "]"})
		statement := element() + oneOf(w.writer, " = ", " = ", " += 0.1 * ") + value
		switch w.pick(6) {
		case 0:
			statement = "total += " + value + " / 64"
		case 1:
			statement = fmt.Sprintf("%s, %s = %[2]s, %[1]s", element(), element())
		case 2:
			statement = "if " + w.condition() + " {\n" + statement + "\n}"
		}
		body += statement + "\n"
	}
	return declaration + another + fmt.Sprintf(header, body)
}

// cursor writes a loop that stores at a count, and reads there even when it does not.
func (w *smoother) cursor() string {
	to, declaration := w.target()
	count := w.fresh("count")
	leaves := append(w.elements("i")[:1], to+"["+count+"]")
	return fmt.Sprintf("%s%s := 0\nfor i := range n {\ntotal += %s / 64\nif %s {\n%s[%[2]s] = %[6]s\n%[2]s++\n}\n}\n",
		declaration, count, w.fading(leaves), w.condition(), to, w.fading(leaves))
}

// points writes a time loop over structs.
func (w *smoother) points() string {
	p, start := w.fresh("points"), w.fading(w.elements("i"))
	leaves := []string{p + "[i].u", p + "[i].v[0]", p + "[i-1].v[1]", p + "[i].v[i%2]", p + "[i-1].u"}
	return fmt.Sprintf("%s := make([]struct{ u float64; v [2]float64 }, n)\nfor i := range n {\n%[1]s[i].u, %[1]s[i].v[1] = %[2]s, a\n}\n"+
		"%[3]s {\nfor i := 1; i < n; i++ {\n%[4]s = %[5]s\n}\n}\nfor _, p := range %[1]s {\ntotal += (p.u*p.v[1] + p.v[0]) / 64\n}\n",
		p, start, w.clock(), oneOf(w.writer, leaves...), w.fading(leaves))
}
