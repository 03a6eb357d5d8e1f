package explain

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A separation is what one slice must not overlap.
type separation struct {
	name      string
	mayBeSame bool
	others    []string
}

// describeGuard words what a guard needs, with like tests on one line.
func (v *view) describeGuard(needs []ir.Need) (lines []string) {
	var indexed, pointers, others []string
	var separations []separation
	slice := func(name string) string { return v.own(name, ir.Pos{}, "a slice that a call uses") }
	for _, need := range needs {
		isFault := func(causes ...string) bool { return need.Kind == ir.NoFault && slices.Contains(causes, need.About) }
		isApart := need.Kind == ir.Apart || need.Kind == ir.ApartOrSame
		switch {
		case need.Kind == ir.NotEmpty: // an empty loop loses nothing
		case isFault(ir.IndexFault, ir.SliceFault):
			indexed = include(indexed, v.indexing(need.At))
		case need.Kind == ir.InRange:
			indexed = include(indexed, v.own(need.About, ir.Pos{}, "each index in a call"))
		case isFault(ir.NilFault):
			pointers = include(pointers, v.pointer(need.At))
		case need.Kind == ir.NotNil:
			pointers = include(pointers, slice(need.About))
		case isApart && need.About == need.Other:
			others = include(others, "the slices that "+v.own(need.About, ir.Pos{}, "a variable")+" may refer to do not overlap")
		case isApart:
			separations = separate(separations, separation{name: slice(need.About), mayBeSame: need.Kind == ir.ApartOrSame}, slice(need.Other))
		case need.Kind == ir.NoOverflow:
			others = include(others, "no index overflows")
		case isFault(ir.SizeFault, ir.CapacityFault):
			others = include(others, "the size of each new slice is valid")
		case isFault(ir.ColdFault):
			others = include(others, "no iteration would panic or return an error")
		default:
			others = include(others, v.reword(ir.Pos{}, need.Text))
		}
	}
	lines = append(sentence(indexed, "stays in range", "stay in range"), sentence(pointers, "is not nil", "are not nil")...)
	for _, s := range separations {
		line := s.name + " does not overlap " + list(s.others, "or")
		if s.mayBeSame {
			line += ", unless it is the very same"
		}
		lines = append(lines, line)
	}
	return append(lines, others...)
}

// separate adds other to what s must not overlap.
func separate(all []separation, s separation, other string) []separation {
	k := slices.IndexFunc(all, func(t separation) bool { return t.name == s.name && t.mayBeSame == s.mayBeSame })
	if k < 0 {
		k, all = len(all), append(all, s)
	}
	all[k].others = include(all[k].others, other)
	return all
}

// indexing names what a range check at pos is about.
func (v *view) indexing(pos ir.Pos) string {
	if call := v.libraryCall(pos); call != nil {
		return "each index in " + calleeName(call)
	}
	return cmp.Or(v.expression(pos, isIndexing), "the index at "+pos.String())
}

// pointer names what a nil check at pos is about.
func (v *view) pointer(pos ir.Pos) string {
	isPointer := func(e ast.Expr) bool {
		_, ok := v.pkg.Info.TypeOf(e).(*types.Pointer)
		return ok
	}
	return cmp.Or(v.expression(pos, isPointer), "the pointer at "+pos.String())
}

func isIndexing(e ast.Expr) bool {
	switch e.(type) {
	case *ast.IndexExpr, *ast.SliceExpr:
		return true
	}
	return false
}

// sentence says something of some subjects, if there are any, with the verb that agrees with them.
func sentence(subjects []string, singular, plural string) []string {
	switch len(subjects) {
	case 0:
		return nil
	case 1:
		return []string{subjects[0] + " " + singular}
	}
	return []string{list(subjects, "and") + " " + plural}
}
