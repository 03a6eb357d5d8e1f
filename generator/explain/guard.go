package explain

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// The tests that a guard may hold many of.
var (
	rangeCheck = regexp.MustCompile(`^no (?:index|slice bounds) out of range at ` + position + `$`)
	nilCheck   = regexp.MustCompile(`^no invalid memory address or nil pointer dereference at ` + position + `$`)
	inRange    = regexp.MustCompile(`^(.+) is in range$`)
	notNil     = regexp.MustCompile(`^(.+) (?:is not nil|exists)$`)
	apart      = regexp.MustCompile(`^(.+) and (.+) do not overlap(, or are the same)?$`)
	overflow   = regexp.MustCompile(`overflow$|have real limits$`)
)

// A separation is what one slice must not overlap.
type separation struct {
	name      string
	mayBeSame bool
	others    []string
}

// describeGuard words what a guard needs, with like tests on one line.
func (v *view) describeGuard(needs []string) (lines []string) {
	var indexed, pointers, others []string
	var separations []separation
	slice := func(name string) string { return v.own(name, ir.Pos{}, "a slice that a call uses") }
	for _, need := range needs {
		if m := rangeCheck.FindStringSubmatch(need); m != nil {
			indexed = include(indexed, v.indexing(v.places[m[1]]))
		} else if m := inRange.FindStringSubmatch(need); m != nil {
			indexed = include(indexed, v.own(m[1], ir.Pos{}, "each index in a call"))
		} else if m := nilCheck.FindStringSubmatch(need); m != nil {
			pointers = include(pointers, v.pointer(v.places[m[1]]))
		} else if m := notNil.FindStringSubmatch(need); m != nil {
			pointers = include(pointers, slice(m[1]))
		} else if m := apart.FindStringSubmatch(need); m != nil && m[1] == m[2] {
			others = include(others, "the slices that "+v.own(m[1], ir.Pos{}, "a variable")+" may refer to do not overlap")
		} else if m != nil {
			separations = separate(separations, separation{name: slice(m[1]), mayBeSame: m[3] != ""}, slice(m[2]))
		} else if overflow.MatchString(need) {
			others = include(others, "no index overflows")
		} else if strings.HasPrefix(need, "no makeslice") {
			others = include(others, "the size of each new slice is valid")
		} else if need == "no "+ir.ColdFault {
			others = include(others, "no iteration would panic or return an error")
		} else if need == "the loop has an interior" {
			others = include(others, "the loop is longer than its borders")
		} else if need != ir.LoopRuns { // an empty loop loses nothing
			others = include(others, v.reword(ir.Pos{}, need))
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
