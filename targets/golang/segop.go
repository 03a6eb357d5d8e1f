package golang

import (
	"fmt"
	"maps"
	"strings"

	"github.com/futgen/futgen/ir"
)

// segOp runs the iterations through the scheduler, which combines their outcomes in order. What they use from
// outside travels in a struct, so that the function literals capture nothing and the call allocates nothing.
func (w *writer) segOp(s *ir.Stmt) {
	if s.Lo() != ir.Zero(ir.I64) {
		panic("golang: a SegOp must start at zero")
	}
	site := w.names.unique(w.function + "Site")
	captured, accumulators := ir.Scalars((&ir.Stmt{Blocks: s.Blocks}).Free()), ir.Scalars(s.Carried())
	argsType, outcomeType := w.names.unique(site+"Args"), w.qualified("rt", "Nothing")
	argFields := w.declareStruct(argsType, captured)
	var fields []string
	if len(accumulators) > 0 {
		outcomeType = w.names.unique(site + "Outcome")
		fields = w.declareStruct(outcomeType, accumulators)
	}
	fmt.Fprintf(&w.after, "\nvar %s rt.Site[%s, %s]\n", site, argsType, outcomeType)
	outcome := func(values []*ir.Value) string {
		return outcomeType + "{" + strings.Join(w.operands(values), ", ") + "}"
	}
	fieldsOf := func(variable string, values []*ir.Value, fields []string) {
		for k, v := range values {
			w.text[v] = variable + "." + fields[k]
		}
	}

	head := fmt.Sprintf("%s, %s{%s}", w.operand(s.Hi()).text, argsType, strings.Join(w.operands(captured), ", "))
	total, in := w.names.fresh("total"), w.names.fresh("in")
	if len(accumulators) == 0 {
		fmt.Fprintf(&w.out, "rt.Map(&%s, %s, ", site, head)
	} else {
		fmt.Fprintf(&w.out, "%s := %s.Reduce(%s, %s, ", total, site, head, outcome(s.Inits()))
	}
	outside := maps.Clone(w.text)
	fieldsOf(in, captured, argFields)
	w.line("func(%s %s, %s int64) %s {", in, argsType, w.name(s.Index()), outcomeType)
	w.block(s.Neutral())
	for k, v := range accumulators {
		if w.uses[v] > 0 {
			w.line("%[2]s := %[1]s", w.typed(s.Neutral().Yield[k]).text, w.name(v))
		}
	}
	w.block(s.Body())
	w.line("return %s", outcome(s.Nexts()))
	if len(accumulators) > 0 {
		combine, left, right := s.Combine(), w.names.fresh("a"), w.names.fresh("b")
		w.line("}, func(%s %s, %s, %s %s) %[5]s {", in, argsType, left, right, outcomeType)
		fieldsOf(left, combine.Params[:len(fields)], fields)
		fieldsOf(right, combine.Params[len(fields):], fields)
		w.block(combine)
		w.line("return %s", outcome(combine.Yield))
	}
	w.line("})")
	w.text = outside
	fieldsOf(total, ir.Scalars(s.Results), fields)
}

// declareStruct declares, after the function, a type with a field for each value, and returns the fields' names.
func (w *writer) declareStruct(name string, values []*ir.Value) (fields []string) {
	taken := newNames()
	fmt.Fprintf(&w.after, "\ntype %s struct {\n", name)
	for _, v := range values {
		fields = append(fields, taken.fresh(v.Name))
		fmt.Fprintf(&w.after, "%s %s\n", fields[len(fields)-1], w.typeName(v.Type))
	}
	w.after.WriteString("}\n")
	return fields
}
