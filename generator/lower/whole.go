package lower

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/derive"
)

// A Whole is a function lowered from its first statement to its last, ready to be differentiated. It takes every
// operand by address, and has no source text to fall back on.
//
// For reverse mode it yields one float, whose gradient is wanted: its result, or the sum of its results' floats, each
// times its cotangent. For forward mode its results are followed by their tangents, in terms of [derive.TangentOf].
type Whole struct {
	*Region
	Cotangents []*types.Var // one for each result that holds floats

	Panics bool // it calls panic, for which it has a failing check
	Spare  bool // it may use the capacity that an operand has beyond its length
}

// Function lowers decl for a derivative. Its only error is an [ir.Declined].
func Function(source *Source, decl *ast.FuncDecl, exact bool, mode load.Mode) (w *Whole, err error) {
	w = &Whole{}
	signature := source.Info.Defs[decl.Name].(*types.Func).Signature()
	for _, result := range load.FloatResults(signature) {
		w.Cotangents = append(w.Cotangents, types.NewParam(result.Pos(), result.Pkg(), "cotangent", result.Type()))
	}
	w.Region, err = lowerRegion(source, Site{Decl: decl, Exact: exact}, []ast.Stmt{decl.Body}, func(l *lowerer) {
		l.outside.isTail, l.whole = true, w
		l.function(decl, signature, mode)
		for _, m := range l.memories {
			w.Spare = w.Spare || m.widened && !m.Fresh
		}
		biasTies(l.program)
	})
	return w, err
}

// biasTies keeps the operands of each min and max in the source's order, which decides a tie.
func biasTies(p *ir.Program) {
	for _, f := range p.Funcs {
		for s := range f.Body.All() {
			if (s.Op == ir.Min || s.Op == ir.Max) && s.Result().Type.IsFloat() {
				s.Flags |= ir.Biased
			}
		}
	}
}

// SetApart records that the caller has tested the operands for overlap.
func (w *Whole) SetApart() {
	for _, v := range w.Program.Region().Body.Params {
		if v.Type == ir.Version {
			v.Array.Memory.Alone, v.Array.Memory.Apart = true, true
		}
	}
}

// IsFlatSlice reports whether t is a slice whose elements hold no pointers.
func IsFlatSlice(t types.Type) bool { return is[*types.Slice](t) && isPointerFree(referent(t)) }

func (l *lowerer) function(decl *ast.FuncDecl, signature *types.Signature, mode load.Mode) {
	l.active = append(l.active, decl.Body)
	for k, v := range load.Parameters(signature) {
		p := l.byAddress(v, k)
		if l.frame.places[v] = p; !l.staysInMemory(v.Type()) {
			l.declare(v, p.load(l))
		}
	}
	for result := range signature.Results().Variables() {
		l.frame.results = append(l.frame.results, l.declare(result, zeroOf(result.Type())))
	}
	l.withTarget(returnJump, nil, func() { l.statements(decl.Body.List) })

	var floats []value
	for k, p := range l.frame.results {
		v := signature.Results().At(k)
		if l.writeResult(k, v, p.load(l)); load.HoldsFloats(v.Type()) {
			floats = append(floats, p.load(l))
		}
	}
	switch mode {
	case load.JVP:
		for k, like := range l.whole.Cotangents {
			l.writeResult(len(l.frame.results)+k, like, l.tangent(like.Type(), floats[k], fmt.Sprint("tangent ", k)))
		}
	case load.VJP:
		total := l.scope.declare("objective", ir.Zero(ir.F64))
		for k, v := range l.whole.Cotangents {
			l.weigh(total, v.Type(), floats[k], l.byAddress(v, k).load(l))
		}
		l.fn.Body.Yield = []*ir.Value{l.scope.read(total)}
	default:
		l.fn.Body.Yield = flatten(nil, floats[0])
	}
}

// byAddress makes the kth of some variables an input. The caller passes a copy of its own, which nothing overlaps.
func (l *lowerer) byAddress(v *types.Var, k int) memoryPlace {
	name := v.Name()
	if name == "" || name == "_" || v.Name() == "cotangent" {
		name = fmt.Sprint(name, k)
	}
	p := l.outside.inMemory(Operand{Var: v}, name, v.Type())
	p.memory.Alone = true
	return p
}

// staysInMemory reports whether t has an array in it that registers would not do for.
func (l *lowerer) staysInMemory(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Struct); ok {
		_, dissolves := partTypes(t)
		for field := range s.Fields() {
			dissolves = dissolves && !l.staysInMemory(field.Type())
		}
		return !dissolves
	}
	return is[*types.Array](t)
}

func (l *lowerer) writeResult(k int, v *types.Var, result value) {
	p := &resultPlace{variable: v, typ: v.Type(), words: map[int64]*cell{}}
	p.store(l, result)
	p.write(l, k)
}

// weigh adds to total each float of v, times its counterpart in weights.
func (l *lowerer) weigh(total *cell, t types.Type, v, weights value) {
	if !load.HoldsFloats(t) {
		return
	}
	switch v := v.(type) {
	case scalar:
		term := l.b.Convert(ir.F64, l.b.Op(ir.Mul, v.Value, weights.(scalar).Value))
		l.scope.write(total, l.b.Op(ir.Add, l.scope.read(total), term))
	case aggregate:
		partTypes, _ := partTypes(t)
		for k, part := range v {
			l.weigh(total, partTypes[k], part, weights.(aggregate)[k])
		}
	case reference:
		elem, w := referent(t), weights.(reference)
		w.memory.Alone = true // a function that writes to its arguments is given copies of its cotangents
		n := l.b.Check(l.b.Op(ir.Eq, v.len(), w.len()), w.len(), "a cotangent differs in shape from its result")
		if l.requireFinite(t); v.memory != nil {
			l.repeat(v.len(), func(i *ir.Value) {
				l.weigh(total, elem, l.element(v, elem, i).load(l), l.element(w, elem, l.checkIndex(i, n)).load(l))
			})
		}
	default:
		l.decline("the result", "is of a kind that is not compiled")
	}
}

// tangent returns a new value of the shape of v, with the tangent of each of its floats.
func (l *lowerer) tangent(t types.Type, v value, name string) value {
	if !load.HoldsFloats(t) {
		return zeroOf(t)
	}
	switch v := v.(type) {
	case scalar:
		return scalar{l.lib(derive.TangentOf, v.Type, []*ir.Value{v.Value})}
	case aggregate:
		return buildAggregate(t, func(k int, part types.Type) value { return l.tangent(part, v[k], fmt.Sprint(name, ".", k)) })
	case reference:
		if l.requireFinite(t); v.memory == nil {
			return v
		}
		elem, null := referent(t), ir.Zero(ir.Ptr)
		out := l.allocate(l.newMemory(name), elem, v.len(), v.len())
		l.repeat(v.len(), func(i *ir.Value) {
			l.element(out, elem, i).store(l, l.tangent(elem, l.element(v, elem, i).load(l), name+"[]"))
		})
		out.view[dataField] = l.b.Op(ir.Select, l.b.Op(ir.Eq, v.view[dataField], null), null, out.view[dataField])
		return out
	}
	l.decline("the result", "is of a kind that is not compiled")
	return nil
}

func (l *lowerer) requireFinite(t types.Type) {
	if load.IsRecursive(t) {
		l.decline("the result", "is of a recursive type")
	}
}
