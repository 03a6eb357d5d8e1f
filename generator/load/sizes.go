package load

import (
	"go/types"
	"sync"
)

// sizes are those of the Go compiler for amd64. Package types measures a struct anew wherever it is nested, and the
// last field twice, which takes time exponential in the depth. So each is measured once, and an array stands in for it.
type sizes struct {
	standIns sync.Map // from a *types.Struct to a type of its size and alignment
}

var amd64Sizes = types.SizesFor("gc", "amd64")

var alignedTo = map[int64]types.BasicKind{1: types.Uint8, 2: types.Uint16, 4: types.Uint32, 8: types.Uint64}

func (s *sizes) Alignof(t types.Type) int64 { return amd64Sizes.Alignof(s.standIn(t)) }

func (s *sizes) Sizeof(t types.Type) int64 { return amd64Sizes.Sizeof(s.standIn(t)) }

func (s *sizes) Offsetsof(fields []*types.Var) []int64 {
	var flat []*types.Var
	for _, field := range fields {
		flat = append(flat, s.flatField(field))
	}
	return amd64Sizes.Offsetsof(flat)
}

func (s *sizes) flatField(field *types.Var) *types.Var {
	return types.NewField(field.Pos(), nil, "_", s.standIn(field.Type()), false)
}

func (s *sizes) standIn(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return types.NewArray(s.standIn(u.Elem()), u.Len())
	case *types.Struct:
		if u.NumFields() == 0 { // its name may give it an alignment, as in package atomic
			return t
		}
		if known, ok := s.standIns.Load(u); ok {
			return known.(types.Type)
		}
		var fields []*types.Var
		for field := range u.Fields() {
			fields = append(fields, s.flatField(field))
		}
		t = types.NewStruct(fields, nil)
		if size, align := amd64Sizes.Sizeof(t), amd64Sizes.Alignof(t); size >= 0 { // else it is too large
			t = types.NewArray(types.Typ[alignedTo[align]], size/align)
		}
		s.standIns.Store(u, t)
	}
	return t
}
