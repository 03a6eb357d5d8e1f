package cuda

import (
	"strings"

	"github.com/futgen/futgen/ir"
)

// accumulators names the struct that holds those of a shared loop, and what goes with it. A map's is empty.
type accumulators struct {
	typ                     string
	fields                  []string
	total, neutral, combine string
}

// args returns them as the prelude takes them.
func (a accumulators) args() []expr {
	if a.typ == "" {
		return nil
	}
	return []expr{primary(a.total), primary(a.neutral), primary(a.combine)}
}

// bind makes values the fields of a variable.
func (a accumulators) bind(w *writer, values []*ir.Value, variable string) {
	for k, v := range values {
		w.text[v], w.weight[v] = primary(variable+"."+a.fields[k]), 0
	}
}

func (a accumulators) literal(w *writer, values []*ir.Value) string {
	var texts []string
	for _, e := range w.operands(values) {
		texts = append(texts, e.text)
	}
	return a.typ + "{" + strings.Join(texts, ", ") + "}"
}

// accumulators declares the struct of a loop, its first and neutral values, and its operator.
func (w *writer) accumulators(loop *ir.Stmt) (a accumulators) {
	results := ir.Scalars(loop.Results)
	if len(results) == 0 {
		return a
	}
	scope := newWriter(&ir.Block{})
	members := scope.declare(results)
	for _, v := range results {
		a.fields = append(a.fields, scope.text[v].text)
	}
	a.typ, a.total, a.neutral, a.combine = w.fresh("totals")+"_t", w.fresh("total"), w.fresh("neutral"), w.fresh("combine")
	w.line("struct %s { %s; };", a.typ, strings.Join(members, "; "))
	w.block(loop.Neutral())
	w.line("auto %s = %s, %s = %s;", a.total, a.literal(w, loop.Inits()), a.neutral, a.literal(w, loop.Neutral().Yield))

	combine, left, right := loop.Combine(), w.fresh("left"), w.fresh("right")
	w.open("auto %s = [&](%s %s, %[2]s %[4]s) {", a.combine, a.typ, left, right)
	a.bind(w, combine.Params[:len(results)], left)
	a.bind(w, combine.Params[len(results):], right)
	w.block(combine)
	w.line("return %s;", a.literal(w, combine.Yield))
	w.close("};")
	return a
}

// lambda declares a function that runs the body or the terms of a shared loop, and returns its name. It takes the I64
// param, from which enter derives the index.
func (w *writer) lambda(stem string, b *ir.Block, a accumulators, param string, enter func()) expr {
	name, own := w.openLambda(stem, a, "i64 "+param)
	enter()
	w.iteration(b, a, own)
	return w.closeLambda(name)
}

// openLambda starts such a function, given the declaration of its first parameter.
// It returns its name, and that of the accumulators that it updates.
func (w *writer) openLambda(stem string, a accumulators, param string) (name, own string) {
	name, params := w.fresh(stem), param
	if a.typ != "" {
		own = w.fresh("own")
		params += ", " + a.typ + " &" + own
	}
	w.open("auto %s = [&](%s) {", name, params)
	return name, own
}

func (w *writer) closeLambda(name string) expr {
	w.line("return true;")
	w.close("};")
	return primary(name)
}

// iteration writes a block that updates the accumulators in own.
func (w *writer) iteration(b *ir.Block, a accumulators, own string) {
	a.bind(w, ir.Scalars(b.Params[1:]), own)
	w.block(b)
	if nexts := ir.Scalars(b.Yield); own != "" {
		w.line("%s = %s;", own, a.literal(w, nexts[len(nexts)-len(a.fields):]))
	}
}
