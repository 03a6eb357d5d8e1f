package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// outside connects a region to the variables declared outside it. Each becomes an input when it is first touched,
// field by field, and an output if the region assigns to it.
type outside struct {
	l        *lowerer
	frame    *frame // the region's own
	decl     *ast.FuncDecl
	stmts    []ast.Stmt // the region's
	isTail   bool       // so no variable is needed afterwards
	hoisted  bool       // see [Site]
	returned []*memory
	survey   *survey // of decl
	places   map[*types.Var]place
	texts    map[string]reference // the constant strings that are indexed
	sequence place                // the hoisted operand
	inputs   []Input
	scalars  []outsideScalar
	prelude  ir.Block // the statements that unpack inputs

	dropsState bool // the region changes a variable that it does not hand back
}

type outsideScalar struct {
	Operand
	cell  *cell
	param *ir.Value
}

func newOutside(l *lowerer, decl *ast.FuncDecl, stmts []ast.Stmt) *outside {
	return &outside{l: l, frame: l.frame, decl: decl, stmts: stmts, survey: l.survey(decl), places: map[*types.Var]place{}, texts: map[string]reference{}}
}

func (o *outside) place(v *types.Var) place {
	if _, ok := o.places[v]; !ok {
		if t := o.l.resolve(v.Type()); v.Kind() == types.PackageVar || o.isShared(v) {
			o.places[v] = o.inMemory(Operand{Var: v}, v.Name(), t)
		} else if t == errorType && o.l.user.ColdPaths && !o.isTail { // a tail can start after its last test
			o.places[v] = o.nilError(v)
		} else if literal := o.closure(v); literal != nil {
			o.places[v] = &fixedPlace{v.Name(), function{name: v.Name(), literal: literal, enclosing: o.frame, source: o.l.user}}
		} else if referent(t) != nil && o.mayMove(v) {
			o.places[v], o.dropsState = o.byValue(Operand{Var: v}, v.Name(), t), true
		} else {
			o.places[v] = &outsidePlace{o: o, operand: Operand{Var: v}, name: v.Name(), typ: t}
		}
	}
	return o.places[v]
}

// mayMove reports whether the region may assign to a slice from outside, which it has no way to hand back. A loop
// may if it only cuts the slice down, and nothing looks at it afterwards.
func (o *outside) mayMove(v *types.Var) bool {
	if o.isTail {
		return true
	}
	info, cuts := o.l.user.Info, false
	for node := range ast.Preorder(o.stmts[0]) {
		s, ok := node.(*ast.AssignStmt)
		for k := 0; ok && k < len(s.Lhs); k++ {
			if holder(info, s.Lhs[k]) != v {
				continue
			}
			cut, isCut := s.Rhs[min(k, len(s.Rhs)-1)].(*ast.SliceExpr)
			if cuts = isCut && holder(info, cut.X) == v; !cuts {
				return false
			}
		}
	}
	return cuts && !o.isNeededLater(v)
}

// hoistedOperand returns the operand of a range statement, if the region's caller evaluates it, or else nil.
func (o *outside) hoistedOperand(s *ast.RangeStmt) value {
	if o == nil || !o.hoisted || s != o.stmts[0] {
		return nil
	}
	if o.sequence == nil {
		v := types.NewVar(s.X.Pos(), nil, "", o.l.typeOf(s.X))
		o.sequence = o.byValue(Operand{Var: v, Hoisted: true}, types.ExprString(s.X), v.Type())
	}
	return o.sequence.load(o.l)
}

func (o *outside) input(operand Operand, params ...*ir.Value) {
	in := Input{Operand: operand}
	for _, param := range params {
		in.Params = append(in.Params, len(o.l.fn.Body.Params))
		o.l.param(param)
	}
	o.inputs = append(o.inputs, in)
}

// inMemory passes an operand by address.
func (o *outside) inMemory(operand Operand, name string, t types.Type) memoryPlace {
	operand.Address = true
	data := &ir.Value{Type: ir.Ptr, Name: name}
	o.input(operand, data)
	r := o.l.newReference(o.l.b.In(&o.prelude), o.memory(operand, name), types.NewPointer(t), data, nil, nil)
	return memoryPlace{r.target, t, data, ir.Int64(1), ir.Int64(0), name}
}

func (o *outside) memory(operand Operand, name string) *memory {
	return o.l.memoryAt(fmt.Sprint("outside ", operand.Var.Pos(), operand.Var.Pkg(), name), name, true)
}

// byValue passes an operand that is not a struct.
func (o *outside) byValue(operand Operand, name string, t types.Type) place {
	o.l.requirePortable(t)
	if s, ok := scalarType(t); ok {
		param := &ir.Value{Type: s, Name: name}
		o.input(operand, param)
		c := o.l.scope.root().declare(name, param)
		o.scalars = append(o.scalars, outsideScalar{operand, c, param})
		return scalarPlace{c}
	}
	if is[*types.Array](t) || complexPart(t) != nil {
		p := o.inMemory(operand, name, t)
		if isPointerFree(t) {
			p.memory.Alone, p.data.Local = true, &ir.Local{Memory: p.memory.Memory, Size: o.l.sizeOf(t)}
			p.memory.Table = o.constantTable(operand.Var)
		}
		return p
	}
	if referent(t) == nil {
		return &fixedPlace{name, opaque{}}
	}
	data := &ir.Value{Type: ir.Ptr, Name: name}
	length, capacity := &ir.Value{Type: ir.I64, Name: "len(" + name + ")"}, &ir.Value{Type: ir.I64, Name: "cap(" + name + ")"}
	if is[*types.Pointer](t) {
		o.input(operand, data)
	} else {
		o.input(operand, data, length, capacity)
	}
	r := o.l.newReference(o.l.b.In(&o.prelude), o.memory(operand, name), t, data, length, capacity)
	if o.isTail || operand.Path == nil && o.mayMove(operand.Var) {
		p := o.l.newReferencePlace(o.l.scope.root(), name, t, r)
		p.fromOutside = true
		return p
	}
	return &fixedPlace{name, r}
}

// finish completes the region's block and returns its outputs.
func (o *outside) finish() (outputs []Operand) {
	body := o.l.fn.Body
	body.Stmts = append(o.prelude.Stmts, body.Stmts...)
	for _, s := range o.scalars {
		if last := o.l.scope.read(s.cell); last != s.param && !o.isTail && o.isNeededLater(s.Var) {
			outputs, body.Yield = append(outputs, s.Operand), append(body.Yield, last)
		} else if last != s.param {
			o.dropsState = true
		}
	}
	// The stores to fresh memory that the caller never sees live only as long as something loads them.
	escapes := map[*ir.Memory]bool{}
	for _, m := range o.returned {
		m.escape(escapes)
	}
	for _, c := range o.l.arrays {
		if last := o.l.scope.read(c); last.Def != nil && (!last.Array.Memory.Fresh || escapes[last.Array.Memory]) {
			body.Yield = append(body.Yield, last)
		}
	}
	return outputs
}

// signature returns the type of the innermost function that holds the region.
func (o *outside) signature() *types.Signature {
	for n := range o.survey.around(o.stmts[0]) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return o.l.user.Info.TypeOf(literal).(*types.Signature)
		}
	}
	return o.l.user.Info.TypeOf(o.decl.Name).(*types.Signature)
}

// isExposed reports whether any other function could reach v, by its address or as a literal.
func (o *outside) isExposed(v *types.Var) (exposed bool) {
	ast.PreorderStack(o.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		id, _ := n.(*ast.Ident)
		exposed = exposed || o.l.user.Info.Uses[id] == v && slices.ContainsFunc(stack, isLiteral)
		return !exposed
	})
	return exposed || o.isShared(v)
}

func isLiteral(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok }

// isNeededLater reports whether anything may read v after the region, as it may not a counter declared in C's manner.
func (o *outside) isNeededLater(v *types.Var) bool {
	needed := v.Kind() == types.ResultVar || o.survey.hasGoto || o.survey.lastUse[v] > o.stmts[0].End()
	for n := range o.survey.around(o.stmts[0]) {
		needed = needed || v.Pos() < n.Pos() || !declaredInBody(n, v)
	}
	return needed
}

// declaredInBody reports whether v, which is declared within a loop or function literal, is new each time that runs.
func declaredInBody(n ast.Node, v *types.Var) bool {
	loop, ok := n.(*ast.ForStmt)
	return !ok || v.Pos() > loop.Body.Pos()
}

// An outsidePlace is a variable, or a field of one, that the region can keep a private copy of.
type outsidePlace struct {
	o       *outside
	operand Operand
	name    string
	typ     types.Type

	fields map[int]place
	passed place
}

// resolved returns the place behind p, which is not a struct.
func (p *outsidePlace) resolved() place {
	if p.passed == nil {
		p.passed = p.o.byValue(p.operand, p.name, p.typ)
	}
	return p.passed
}

func (p *outsidePlace) part(l *lowerer, k int) place {
	s, ok := p.typ.Underlying().(*types.Struct)
	if !ok {
		return l.part(p.resolved(), k)
	}
	if p.fields[k] == nil {
		if p.fields == nil {
			p.fields = map[int]place{}
		}
		field := s.Field(k)
		if field.Name() == "_" || !field.Exported() && field.Pkg() != p.operand.Var.Pkg() {
			l.decline(partName(p.name, s, k), "cannot be named from this package")
		}
		operand := Operand{Var: p.operand.Var, Path: append(slices.Clip(p.operand.Path), field)}
		p.fields[k] = &outsidePlace{o: p.o, operand: operand, name: partName(p.name, s, k), typ: field.Type()}
	}
	return p.fields[k]
}

func (p *outsidePlace) load(l *lowerer) value {
	if !is[*types.Struct](p.typ) {
		return p.resolved().load(l)
	}
	return buildAggregate(p.typ, func(k int, _ types.Type) value { return p.part(l, k).load(l) })
}

func (p *outsidePlace) store(l *lowerer, v value) {
	switch {
	case isPlain(p.typ) || p.o.isTail:
	case is[*types.Slice](p.typ):
		l.decline("the assignment to "+p.name, "changes a slice from outside the loop")
	default:
		l.decline("the assignment to "+p.name, "changes a variable from outside the loop that is not made of numbers")
	}
	parts, ok := v.(aggregate)
	if !is[*types.Struct](p.typ) || !ok {
		p.resolved().store(l, v)
		return
	}
	for k, part := range parts {
		p.part(l, k).store(l, part)
	}
}

// isShared reports whether the local variable v may be reached other than by name, so that the region must access it in
// memory: its address is taken, or something assigns it and a function literal outside the region captures it.
func (o *outside) isShared(v *types.Var) bool {
	return o.survey.addressed[v] || o.survey.assigned[v] && slices.ContainsFunc(o.survey.captors[v], func(literal *ast.FuncLit) bool {
		return literal.Pos() < o.stmts[0].Pos() || literal.End() > o.stmts[len(o.stmts)-1].End()
	})
}
