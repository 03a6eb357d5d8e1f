package lower

import (
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A target is the compile-time part of an address. Its column is the sum of the offsets of the struct fields on the
// way there, which tells the fields of a memory apart whatever indices are used.
type target struct {
	memory *memory
	column int64
	stride int64 // the size of the memory's elements
}

// A memoryPlace is a value of any type in memory.
type memoryPlace struct {
	target
	typ                 types.Type
	data, count, offset *ir.Value
	text                string // the source expression
}

// Offsets within Go's slice and string headers.
const (
	lenOffset = 8
	capOffset = 16
)

// newReference makes a slice, string or pointer of type t that covers all of m.
func (l *lowerer) newReference(b *ir.Builder, m *memory, t types.Type, data, length, capacity *ir.Value) reference {
	m.Layout = referent(t).Underlying().String()
	at := target{m, 0, l.sizeOf(referent(t))}
	if is[*types.Pointer](t) {
		length = b.Op(ir.Select, b.Op(ir.Ne, data, ir.Zero(ir.Ptr)), ir.Int64(1), ir.Int64(0))
		return reference{target: at, view: view{data, ir.Int64(1), ir.Int64(1), ir.Int64(0), length, length}}
	}
	return reference{target: at, view: view{data, length, capacity, ir.Int64(0), length, capacity}}
}

// element is the place of r's element at an index that is known to be in range.
func (l *lowerer) element(r reference, elem types.Type, index *ir.Value) memoryPlace {
	if r.memory == nil {
		l.decline("the access", "is through a nil slice or pointer")
	}
	offset := l.b.Op(ir.Add, r.view[offsetField], l.b.Op(ir.Mul, index, ir.Int64(l.sizeOf(elem))))
	return memoryPlace{r.target, elem, r.view[dataField], r.view[countField], offset, r.memory.Name}
}

// reference is a slice of n elements, or a pointer, that starts at p.
func (p memoryPlace) reference(n int64) reference {
	return reference{target: p.target, view: view{p.data, p.count, p.count, p.offset, ir.Int64(n), ir.Int64(n)}}
}

func (p memoryPlace) part(l *lowerer, k int) place {
	l.requirePortable(p.typ)
	if array, ok := p.typ.Underlying().(*types.Array); ok {
		return l.element(p.reference(array.Len()), array.Elem(), ir.Int64(int64(k))).named(p.text)
	}
	if part := complexPart(p.typ); part != nil {
		return p.field(l, l.partOffset(p.typ, k), part)
	}
	s := p.typ.Underlying().(*types.Struct)
	return p.field(l, l.partOffset(s, k), s.Field(k).Type()).named(partName(p.text, s, k))
}

// partOffset is where the kth field or element of t starts.
func (l *lowerer) partOffset(t types.Type, k int) int64 {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return l.Sizes.Offsetsof(slices.Collect(s.Fields()))[k]
	}
	if part := complexPart(t); part != nil {
		return int64(k) * l.sizeOf(part)
	}
	return int64(k) * l.sizeOf(t.Underlying().(*types.Array).Elem())
}

func (p memoryPlace) field(l *lowerer, offset int64, t types.Type) memoryPlace {
	p.column, p.offset, p.typ = p.column+offset, l.b.Op(ir.Add, p.offset, ir.Int64(offset)), t
	return p
}

func (p memoryPlace) named(text string) memoryPlace {
	p.text = text
	return p
}

// array returns the cell that holds the current version of the array that p is an element of.
func (p memoryPlace) array(l *lowerer, elem ir.Type, header bool) *cell {
	c, ok := p.memory.arrays[p.column]
	if !ok {
		array := &ir.Array{Name: p.memory.Name, Elem: elem, Memory: p.memory.Memory, Header: header && !p.memory.Fresh}
		c = l.scope.root().declare(array.Name, l.param(&ir.Value{Type: ir.Version, Name: array.Name, Array: array}))
		p.memory.arrays[p.column], l.arrays = c, append(l.arrays, c)
	}
	return c
}

func (p memoryPlace) window(l *lowerer) *ir.Value {
	w := l.b.Op(ir.Window, p.data, p.count)
	w.Name, w.Def.Size = p.memory.Name, p.stride
	return w
}

func (p memoryPlace) loadScalar(l *lowerer, elem ir.Type, header bool) *ir.Value {
	v := l.b.Op(ir.Load, l.scope.read(p.array(l, elem, header)), p.window(l), p.offset)
	v.Def.Text = p.text
	return v
}

func (p memoryPlace) storeScalar(l *lowerer, v *ir.Value) {
	array := p.array(l, v.Type, false)
	current := l.scope.read(array)
	if l.rehearsal != nil {
		l.rehearsal.drop(current.Array)
		return
	}
	version := l.b.Op(ir.Store, current, p.window(l), p.offset, v)
	version.Def.Text = p.text
	l.scope.write(array, version)
}

func (p memoryPlace) load(l *lowerer) value {
	l.requirePortable(p.typ)
	if elem, ok := scalarType(p.typ); ok {
		return scalar{p.loadScalar(l, elem, false)}
	}
	if referent(p.typ) == nil {
		return buildAggregate(p.typ, func(k int, _ types.Type) value { return p.part(l, k).load(l) })
	}
	data := p.loadScalar(l, ir.Ptr, true)
	data.Name = p.text
	var length, capacity *ir.Value
	if !is[*types.Pointer](p.typ) {
		length = p.field(l, lenOffset, nil).loadScalar(l, ir.I64, true)
		length.Name, capacity = "len("+p.text+")", length
	}
	if is[*types.Slice](p.typ) {
		capacity = p.field(l, capOffset, nil).loadScalar(l, ir.I64, true)
		capacity.Name = "cap(" + p.text + ")"
	}
	return l.newReference(&l.b, l.referentAt(p.target, p.text), p.typ, data, length, capacity)
}

func (p memoryPlace) store(l *lowerer, v value) {
	l.requirePortable(p.typ)
	r, isReference := v.(reference)
	if parts, ok := v.(aggregate); ok && !types.IsInterface(p.typ) {
		for k, part := range parts {
			p.part(l, k).store(l, part)
		}
	} else if s, ok := v.(scalar); ok && isPlain(p.typ) {
		p.storeScalar(l, s.Value)
	} else if isReference && referent(p.typ) != nil && p.memory.Fresh {
		if r.memory != nil {
			l.unify(target{l.referentAt(p.target, p.text), 0, l.sizeOf(referent(p.typ))}, r.target, p.text)
			p.memory.holds = append(p.memory.holds, r.memory)
		}
		for k, word := range l.header(r, p.typ) {
			p.field(l, 8*int64(k), nil).storeScalar(l, word)
		}
	} else if is[*types.Array](p.typ) {
		l.decline("the assignment to "+p.text, "is of a whole array that is too large for registers")
	} else {
		l.decline("the assignment to "+p.text, "stores a pointer outside new memory, or a value that is not compiled")
	}
}

// header returns the words in which memory holds a slice, string or pointer of type t.
func (l *lowerer) header(r reference, t types.Type) []*ir.Value {
	data := r.view[dataField]
	if offset := r.view[offsetField]; offset != ir.Int64(0) {
		capacity := r.cap()
		if is[*types.Basic](t) {
			capacity = r.len()
		}
		r.widen()
		data = l.b.Op(ir.Offset, data, r.view[countField], offset, capacity)
		data.Def.Size = r.stride
	}
	switch {
	case is[*types.Pointer](t):
		return []*ir.Value{data}
	case is[*types.Slice](t):
		return []*ir.Value{data, r.len(), r.cap()}
	}
	return []*ir.Value{data, r.len()}
}

// checkIndex returns index, once it is known to be below length.
func (l *lowerer) checkIndex(index, length *ir.Value) *ir.Value {
	return l.b.Check(l.unsigned(ir.Lt, index, length), index, ir.IndexFault)
}

// unsigned compares two I64 values as U64, which also finds a negative x.
func (l *lowerer) unsigned(op ir.Op, x, y *ir.Value) *ir.Value {
	return l.b.Op(op, l.b.Convert(ir.U64, x), l.b.Convert(ir.U64, y))
}

// deref returns the place that a pointer to elem points at.
func (l *lowerer) deref(pointer value, elem types.Type) place {
	switch pointer := pointer.(type) {
	case address:
		return pointer.place
	case reference:
		valid := l.b.Op(ir.Ne, pointer.len(), ir.Int64(0))
		pointer.view[offsetField] = l.b.Check(valid, pointer.view[offsetField], ir.NilFault)
		return l.element(pointer, elem, ir.Int64(0))
	}
	l.decline("the pointer", "cannot be followed at compile time")
	return nil
}

// addressOf returns a pointer to p.
func addressOf(p place) value {
	if m, ok := p.(memoryPlace); ok {
		return m.reference(1)
	}
	return address{p}
}

// reslice is r[lo:hi:limit], where any bound may be nil.
func (l *lowerer) reslice(r reference, elem types.Type, lo, hi, limit *ir.Value) reference {
	offset := r.view[offsetField]
	require := func(x, y *ir.Value) { offset = l.b.Check(l.unsigned(ir.Le, x, y), offset, ir.SliceFault) }
	if limit == nil {
		limit = r.cap()
	} else {
		require(limit, r.cap())
	}
	if hi == nil {
		hi = r.len()
	} else {
		require(hi, limit)
		r.widen()
	}
	if lo == nil {
		lo = ir.Int64(0)
	} else {
		require(lo, hi)
	}
	r.view[offsetField] = l.b.Op(ir.Add, offset, l.b.Op(ir.Mul, lo, ir.Int64(l.sizeOf(elem))))
	r.view[lenField], r.view[capField] = l.b.Op(ir.Sub, hi, lo), l.b.Op(ir.Sub, limit, lo)
	return r
}
