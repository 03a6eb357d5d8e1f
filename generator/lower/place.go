package lower

import (
	"go/types"

	"github.com/futgen/futgen/ir"
)

// A place is somewhere that holds a value: a variable, a part of one, or memory.
type place interface {
	load(*lowerer) value
	store(*lowerer, value)
}

// A composite is a place that holds a struct or an array.
type composite interface {
	place
	part(l *lowerer, k int) place
}

// newPlace declares a variable of type t, in registers, that holds v.
func (l *lowerer) newPlace(name string, t types.Type, v value) place {
	l.requirePortable(t)
	if t == errorType && isNilInterface(v) {
		return errorPlace{}
	}
	if is[*types.Signature](t) && isZero(v) {
		return &functionPlace{name: name, scope: l.scope, value: opaque{}}
	}
	if o, isOpaque := v.(opaque); isOpaque || types.IsInterface(t) {
		if !l.embedded { // futgen's own source never assigns to its opaque parameters
			o = opaque{}
		}
		return &fixedPlace{name, o}
	}
	switch v := v.(type) {
	case scalar:
		p := scalarPlace{l.scope.declare(name, v.Value)}
		p.store(l, v) // names it
		return p
	case aggregate:
		partTypes, _ := partTypes(t)
		parts := make(partsPlace, len(v))
		for k := range v {
			parts[k] = l.newPlace(partName(name, t, k), partTypes[k], v[k])
		}
		return parts
	case reference:
		return l.newReferencePlace(l.scope, name, t, v)
	}
	return &fixedPlace{name, v}
}

func (l *lowerer) newReferencePlace(s *scope, name string, t types.Type, r reference) *referencePlace {
	p := &referencePlace{name: name, elem: referent(t), target: r.target}
	for k, field := range r.view {
		p.cells[k] = s.declare("", field)
	}
	if name != "" {
		p.cells[dataField].name, p.cells[lenField].name, p.cells[capField].name = name, "len("+name+")", "cap("+name+")"
	}
	if data := r.view[dataField]; data.Op() == ir.Alloc && data.Name == "" && name != "" {
		data.Name, r.memory.Name = name, name
	}
	return p
}

func partName(name string, t types.Type, k int) string {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return name + "." + s.Field(k).Name()
	}
	return name
}

// part returns the kth field or element of p.
func (l *lowerer) part(p place, k int) place {
	c, ok := p.(composite)
	if !ok {
		l.decline("the value", "is too large to keep in registers")
	}
	return c.part(l, k)
}

// A scalarPlace is a Boolean or number in a register.
type scalarPlace struct{ cell *cell }

func (p scalarPlace) load(l *lowerer) value     { return scalar{l.scope.read(p.cell)} }
func (p scalarPlace) store(l *lowerer, v value) { l.scope.write(p.cell, v.(scalar).Value) }

// A partsPlace is a struct or small array whose parts are separate places.
type partsPlace []place

func (p partsPlace) part(_ *lowerer, k int) place { return p[k] }

func (p partsPlace) load(l *lowerer) value {
	parts := make(aggregate, len(p))
	for k := range p {
		parts[k] = p[k].load(l)
	}
	return parts
}

func (p partsPlace) store(l *lowerer, v value) {
	for k, part := range v.(aggregate) {
		p[k].store(l, part)
	}
}

// A chosenPlace is the element of a partsPlace that an index picks at run time. Once loops are unrolled, the index
// is usually constant and the choice folds away.
type chosenPlace struct {
	index   *ir.Value
	options []place
}

func (p chosenPlace) part(l *lowerer, k int) place {
	parts := make([]place, len(p.options))
	for i, option := range p.options {
		parts[i] = l.part(option, k)
	}
	return chosenPlace{p.index, parts}
}

func (p chosenPlace) picks(l *lowerer, i int) *ir.Value {
	return l.b.Op(ir.Eq, p.index, ir.Int64(int64(i)))
}

func (p chosenPlace) load(l *lowerer) value {
	v := p.options[0].load(l)
	for i := 1; i < len(p.options); i++ {
		v = l.choose(p.picks(l, i), p.options[i].load(l), v)
	}
	return v
}

func (p chosenPlace) store(l *lowerer, v value) {
	for i, option := range p.options {
		l.when(p.picks(l, i), func() { option.store(l, v) })
	}
}

// A referencePlace is a slice or pointer variable. All that is assigned to it becomes one memory.
type referencePlace struct {
	name    string
	elem    types.Type
	target  target
	cells   [viewFields]*cell
	touches int // how many loads and stores have been lowered

	fromOutside bool // it is declared outside the region
}

func (p *referencePlace) load(l *lowerer) value {
	r := l.withMemory(reference{target: p.target}, p.elem, p.name)
	p.target = r.target
	p.touches++
	for k, c := range p.cells {
		r.view[k] = l.scope.read(c)
	}
	return r
}

func (p *referencePlace) store(l *lowerer, v value) {
	p.touches++
	l.needsWhole = l.needsWhole || p.fromOutside && l.scope.innermostLoop() != nil
	r, ok := v.(reference)
	switch {
	case !ok:
		l.decline("the assignment to "+p.name, "is of a value that is not compiled")
	case p.target.memory == nil:
		p.target = r.target
	case r.memory != nil:
		l.unify(p.target, r.target, p.name)
	}
	for k, c := range p.cells {
		l.scope.write(c, r.view[k])
	}
}

// A fixedPlace holds a value that exists only at compile time, and so cannot change.
type fixedPlace struct {
	name  string
	value value
}

func (p *fixedPlace) load(*lowerer) value { return p.value }

func (p *fixedPlace) store(l *lowerer, _ value) {
	if _, unobservable := p.value.(opaque); !unobservable {
		l.decline("the assignment to "+p.name, "is of a value that is not compiled")
	}
}

// A blankPlace is the blank identifier.
type blankPlace struct{}

func (blankPlace) load(*lowerer) value   { return opaque{} }
func (blankPlace) store(*lowerer, value) {}
