package passes

import (
	"slices"

	"github.com/futgen/futgen/passes/derive"
	"github.com/futgen/futgen/passes/induction"
	"github.com/futgen/futgen/passes/operators"
	"github.com/futgen/futgen/passes/uninit"
	"github.com/futgen/futgen/passes/unroll"
)

// Derivative stands between Basic and Whole, for a function that is to be differentiated in one mode or in both.
func Derivative(problem *derive.Problem, reverse, forward bool) Pipeline {
	pipeline := slices.Concat(Pipeline{
		{"dissolve", operators.Dissolve, thenTidy},
		{"counting", induction.Prove, asIs},
		{"uncounted", derive.Count, thenTidy},
		{"unroll", unroll.Run, thenTidy}, // so that the coordinates of a point are told apart
	}, Whole.before("lift"), Pipeline{ // what fusion removes needs no shadow
		{"privatise", uninit.Privatise, thenTidy},
	})
	if reverse {
		pipeline = append(pipeline, Pass{"reverse", problem.Reverse, thenTidy})
	}
	if forward {
		pipeline = append(pipeline, Pass{"forward", problem.Forward, thenTidy})
	}
	return append(pipeline, Pass{"zeros", problem.Allocate, thenTidy})
}
