package lower

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/futgen/futgen/ir"
)

// maxCopied is the size of the largest element that a region copies or clears in bulk.
const maxCopied = 64

// maxPointerful is the size of the largest element with pointers that a region allocates.
const maxPointerful = 1024

// allocate returns a slice of zeroed elements in m.
func (l *lowerer) allocate(m *memory, elem types.Type, length, capacity *ir.Value) reference {
	size := l.sizeOf(elem)
	if size == 0 || size > maxPointerful && !isPointerFree(elem) {
		l.decline("the allocation", "is of elements that are empty, or large and full of pointers")
	}
	// The check is a certificate that the allocation is safe. It outlives an allocation that fusion removes.
	count := l.b.Check(l.unsigned(ir.Le, capacity, ir.Int64(ir.MaxAllocation/size)), capacity, ir.SizeFault)
	data := l.b.Typed(ir.Alloc, ir.Ptr, count)
	data.Def.Size, l.allocates = size, true
	if !isPointerFree(elem) {
		words := []byte(strings.Repeat("s", int(size/8)))
		l.markPointers(words, elem, 0)
		data.Def.Text = string(words)
	}
	return l.newReference(&l.b, m, types.NewSlice(elem), data, length, capacity)
}

// markPointers marks the words of a value of type t that the collector must scan.
func (l *lowerer) markPointers(words []byte, t types.Type, offset int64) {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for k := range u.NumFields() {
			l.markPointers(words, u.Field(k).Type(), offset+l.partOffset(u, k))
		}
	case *types.Array:
		for k := 0; k < int(u.Len()) && !isPointerFree(u); k++ {
			l.markPointers(words, u.Elem(), offset+l.partOffset(u, k))
		}
	case *types.Interface:
		words[offset/8+1] = 'p'
	default:
		if basic, ok := u.(*types.Basic); !ok || basic.Info()&(types.IsNumeric|types.IsBoolean) == 0 {
			words[offset/8] = 'p'
		}
	}
}

func (l *lowerer) makeSlice(e *ast.CallExpr) value {
	t := l.typeOf(e)
	if !is[*types.Slice](t) {
		l.unsupported(e)
	}
	length := l.index(e.Args[1])
	capacity := length
	if len(e.Args) == 3 {
		capacity = l.index(e.Args[2])
		l.b.Check(l.unsigned(ir.Le, length, capacity), length, ir.CapacityFault)
	}
	return l.allocate(l.newMemory("a new slice"), referent(t), length, capacity)
}

func (l *lowerer) sliceLiteral(e *ast.CompositeLit) value {
	elem := referent(l.typeOf(e))
	var values []value
	for _, element := range e.Elts {
		if _, keyed := element.(*ast.KeyValueExpr); keyed || len(e.Elts) > maxLeaves {
			l.unsupported(e)
		}
		values = append(values, l.expr(element))
	}
	n := ir.Int64(int64(len(values)))
	r := l.allocate(l.newMemory("a new slice"), elem, n, n)
	for k, v := range values {
		l.element(r, elem, ir.Int64(int64(k))).store(l, v)
	}
	return r
}

// repeat builds a loop over the indices below n.
func (l *lowerer) repeat(n *ir.Value, body func(i *ir.Value)) *ir.Stmt {
	loop := l.b.Loop(ir.Int64(0), n)
	l.fillLoop(loop, nil, func() *ir.Value {
		body(loop.Index())
		return ir.True
	})
	return loop
}

// copyElements copies the first n elements of src to dst, from index at on. The two must not overlap.
func (l *lowerer) copyElements(dst reference, at *ir.Value, src reference, elem types.Type, n *ir.Value) *ir.Stmt {
	l.requireNarrow(elem)
	return l.repeat(n, func(i *ir.Value) {
		if src.memory != nil && dst.memory != nil { // or else n is zero
			l.element(dst, elem, l.b.Op(ir.Add, at, i)).store(l, l.element(src, elem, i).load(l))
		}
	})
}

// requireNarrow leaves wide elements to Go, which copies and clears them as bytes and not field by field.
func (l *lowerer) requireNarrow(elem types.Type) {
	if l.sizeOf(elem) > maxCopied {
		l.decline("the copying or clearing", "is of large elements, which Go does faster")
	}
}

// requireApart declines a copy between slices that may overlap, which would have to choose its direction.
func (l *lowerer) requireApart(dst, src reference, what string) {
	if mayOverlap(dst, src) {
		l.decline(what, "is between slices that may overlap")
	}
}

func mayOverlap(x, y reference) bool {
	return x.memory != nil && y.memory != nil && (x.memory == y.memory || !x.memory.Fresh && !y.memory.Fresh)
}

func (l *lowerer) reference(e ast.Expr) reference {
	r, ok := l.expr(e).(reference)
	if !ok {
		l.unsupported(e)
	}
	return r
}

func (l *lowerer) copyBuiltin(e *ast.CallExpr) value {
	dst, src := l.reference(e.Args[0]), l.reference(e.Args[1])
	elem, n := referent(l.typeOf(e.Args[0])), l.b.Op(ir.Min, dst.len(), src.len())
	src = l.detached(src, dst, elem, n)
	l.requireApart(dst, src, "the copy")
	l.copyElements(dst, ir.Int64(0), src, elem, n)
	return scalar{n}
}

func (l *lowerer) clearBuiltin(e *ast.CallExpr) value {
	r, elem := l.reference(e.Args[0]), referent(l.typeOf(e.Args[0]))
	l.requireNarrow(elem)
	l.repeat(r.len(), func(i *ir.Value) { l.element(r, elem, i).store(l, zeroOf(elem)) })
	return opaque{}
}

// concatenate lowers slices.Concat, and slices.Clone, which differs in when its result is nil.
func (l *lowerer) concatenate(e *ast.CallExpr, args []value, clone bool) value {
	elem, total := referent(l.typeOf(e)), ir.Int64(0)
	var parts []reference
	for _, arg := range args {
		r, ok := arg.(reference)
		if !ok || e.Ellipsis.IsValid() {
			l.unsupported(e)
		}
		parts, total = append(parts, r), l.b.Op(ir.Add, total, r.len())
	}
	out, at := l.allocate(l.newMemory(types.ExprString(e)), elem, total, total), ir.Int64(0)
	for _, part := range parts {
		l.copyElements(out, at, part, elem, part.len())
		at = l.b.Op(ir.Add, at, part.len())
	}
	isNil := l.b.Op(ir.Eq, total, ir.Int64(0))
	if clone {
		isNil = l.b.Op(ir.Eq, parts[0].view[dataField], ir.Zero(ir.Ptr))
	}
	out.view[dataField] = l.b.Op(ir.Select, isNil, ir.Zero(ir.Ptr), out.view[dataField])
	return out
}
