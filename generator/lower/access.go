package lower

import (
	"go/ast"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// place evaluates e as far as its location, with the checks on the way. A value without one gets a temporary.
func (l *lowerer) place(e ast.Expr) place {
	defer l.at(e)()
	p := l.locate(ast.Unparen(e))
	if outer, ok := p.(*outsidePlace); ok && is[*types.Array](outer.typ) {
		p = outer.resolved()
	}
	if m, ok := p.(memoryPlace); ok {
		return m.named(types.ExprString(e))
	}
	return p
}

func (l *lowerer) locate(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.Ident:
		if e.Name == "_" {
			return blankPlace{}
		}
		if v, ok := l.Info.ObjectOf(e).(*types.Var); ok {
			return l.variable(v)
		}
	case *ast.StarExpr:
		return l.deref(l.expr(e.X), l.typeOf(e))
	case *ast.SelectorExpr:
		if selection := l.Info.Selections[e]; selection == nil {
			return l.locate(e.Sel)
		} else if selection.Kind() == types.FieldVal {
			p, _ := l.selectFields(l.place(e.X), l.typeOf(e.X), selection.Index())
			return p
		}
	case *ast.IndexExpr:
		return l.indexed(e)
	}
	return l.newPlace("", l.typeOf(e), l.expr(e))
}

func (l *lowerer) variable(v *types.Var) place {
	for f := l.frame; f != nil; f = f.enclosing {
		if p, ok := f.places[v]; ok {
			return p
		}
	}
	if v.Kind() == types.PackageVar {
		if l.requireReachable(v); !l.Portable(v) {
			l.decline(v.Name(), "differs from platform to platform")
		}
	}
	return l.outside.place(v)
}

// declare binds a new variable.
func (l *lowerer) declare(v *types.Var, init value) place {
	t := l.resolve(v.Type())
	p := l.allocateArray(v, t, init)
	if p == nil {
		p = l.newPlace(v.Name(), t, init)
	}
	l.frame.places[v] = p
	return p
}

// selectFields follows a path of fields from p, of type t, through any pointers on the way.
func (l *lowerer) selectFields(p place, t types.Type, path []int) (place, types.Type) {
	for _, k := range path {
		p, t = l.throughPointer(p, t)
		p, t = l.part(p, k), t.Underlying().(*types.Struct).Field(k).Type()
	}
	return p, t
}

// throughPointer makes the dereference that Go implies when p holds a pointer.
func (l *lowerer) throughPointer(p place, t types.Type) (place, types.Type) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return l.deref(p.load(l), pointer.Elem()), pointer.Elem()
	}
	return p, t
}

func (l *lowerer) indexed(e *ast.IndexExpr) place {
	t := l.typeOf(e.X)
	if is[*types.Array](t) || is[*types.Pointer](t) {
		p, t := l.throughPointer(l.place(e.X), t)
		array := t.Underlying().(*types.Array)
		index := l.index(e.Index)
		if !index.IsConst() || index.Bits() >= uint64(array.Len()) {
			index = l.checkIndex(index, ir.Int64(array.Len()))
		}
		return l.arrayElement(p, array, index)
	}
	r, ok := l.inMemoryIfConstant(l.expr(e.X)).(reference)
	if !ok {
		l.unsupported(e)
	}
	return l.element(r, referent(t), l.checkIndex(l.index(e.Index), r.len()))
}

// arrayElement is the element of the array at p whose index is known to be in range.
func (l *lowerer) arrayElement(p place, array *types.Array, index *ir.Value) place {
	if outer, ok := p.(*outsidePlace); ok {
		p = outer.resolved()
	}
	if m, ok := p.(memoryPlace); ok {
		return l.element(m.reference(array.Len()), array.Elem(), index).named(m.text)
	}
	if array.Len() == 0 {
		l.decline("the array", "is empty")
	}
	var options []place
	for k := range int(array.Len()) {
		options = append(options, l.part(p, k))
	}
	if index.IsConst() && index.Bits() < uint64(len(options)) {
		return options[index.Int()]
	}
	return chosenPlace{index, options}
}

// index evaluates an index or slice bound as an I64, or returns nil for one that is absent.
func (l *lowerer) index(e ast.Expr) *ir.Value {
	if e == nil {
		return nil
	}
	if c := l.Info.Types[e].Value; c != nil {
		l.requirePortableConstant(e)
		return constantOf(ir.I64, c)
	}
	return l.b.Convert(ir.I64, l.scalar(e))
}

func (l *lowerer) sliced(e *ast.SliceExpr) value {
	var operand value
	t, elem := l.typeOf(e.X), referent(l.typeOf(e))
	if is[*types.Array](t) || is[*types.Pointer](t) {
		p, t := l.throughPointer(l.place(e.X), t)
		if m, ok := p.(memoryPlace); ok {
			operand = m.reference(t.Underlying().(*types.Array).Len())
		} else {
			l.decline(types.ExprString(e), "slices an array that is held in registers")
		}
	} else {
		operand = l.expr(e.X)
	}
	r, ok := operand.(reference)
	if !ok {
		l.unsupported(e)
	}
	if is[*types.Basic](t) {
		r.view[capField] = r.len() // a string has no spare capacity
	}
	return l.reslice(r, elem, l.index(e.Low), l.index(e.High), l.index(e.Max))
}
