package passes

import (
	"slices"

	"github.com/futgen/futgen/passes/derive"
	"github.com/futgen/futgen/passes/induction"
	"github.com/futgen/futgen/passes/operators"
)

// Derivative stands between Basic and Whole, for a function that is to be differentiated in one mode or in both.
func Derivative(problem *derive.Problem, reverse, forward bool) Pipeline {
	pipeline := slices.Concat(Pipeline{
		{"dissolve", operators.Dissolve, thenTidy},
		{"counting", induction.Prove, asIs},
		{"uncounted", derive.Count, thenTidy},
	}, Whole.before("lift")) // what fusion removes needs no shadow
	if reverse {
		pipeline = append(pipeline, Pass{"reverse", problem.Reverse, thenTidy})
	}
	if forward {
		pipeline = append(pipeline, Pass{"forward", problem.Forward, thenTidy})
	}
	return append(pipeline, Pass{"zeros", problem.Allocate, thenTidy})
}
