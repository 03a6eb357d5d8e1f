// Package passes holds the pipelines that turn a lowered region into code for a target, and runs them. Each pass is
// a package below this one.
package passes

import (
	"slices"

	"github.com/futgen/futgen/passes/borders"
	"github.com/futgen/futgen/passes/bounds"
	"github.com/futgen/futgen/passes/chooselanes"
	"github.com/futgen/futgen/passes/contract"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/deadfuncs"
	"github.com/futgen/futgen/passes/doublebuffer"
	"github.com/futgen/futgen/passes/faults"
	"github.com/futgen/futgen/passes/firstorder"
	"github.com/futgen/futgen/passes/fuse"
	"github.com/futgen/futgen/passes/induction"
	"github.com/futgen/futgen/passes/inline"
	"github.com/futgen/futgen/passes/invariants"
	"github.com/futgen/futgen/passes/layout"
	"github.com/futgen/futgen/passes/lift"
	"github.com/futgen/futgen/passes/linearise"
	"github.com/futgen/futgen/passes/multicore"
	"github.com/futgen/futgen/passes/narrow"
	"github.com/futgen/futgen/passes/nests"
	"github.com/futgen/futgen/passes/operators"
	"github.com/futgen/futgen/passes/outline"
	"github.com/futgen/futgen/passes/overlap"
	"github.com/futgen/futgen/passes/pool"
	"github.com/futgen/futgen/passes/promote"
	"github.com/futgen/futgen/passes/raise"
	"github.com/futgen/futgen/passes/rebase"
	"github.com/futgen/futgen/passes/rotate"
	"github.com/futgen/futgen/passes/schedule"
	"github.com/futgen/futgen/passes/separable"
	"github.com/futgen/futgen/passes/shortcircuit"
	"github.com/futgen/futgen/passes/simplify"
	"github.com/futgen/futgen/passes/slab"
	"github.com/futgen/futgen/passes/split"
	"github.com/futgen/futgen/passes/uninit"
	"github.com/futgen/futgen/passes/unmask"
	"github.com/futgen/futgen/passes/unroll"
	"github.com/futgen/futgen/passes/vectormath"
)

// Basic flattens and cleans a freshly lowered program.
var Basic = Pipeline{
	{"inline", inline.Run, asIs},
	{"deadfuncs", deadfuncs.Run, asIs},
	{"pin", raise.PinRunningTotals, asIs}, // before simplify, which drops dead stores
	{"simplify", simplify.Run, asIs},
	{"cse", cse.Run, thenTidy}, // after simplify, which finds the arrays that loops only read
	{"operators", operators.Classify, thenTidy},
}

// Whole follows Basic in a region that allocates. It works on plain loops, across nests, and without their guards.
var Whole = Pipeline{
	{"counting", induction.Prove, asIs},
	{"checks", bounds.Prove, thenTidy}, // so that a loop that fills a new slice can die with it
	{"fuse", fuse.Run, asIs},
	{"rechecks", bounds.Prove, thenTidy}, // fusion repeats checks where more is known
	{"lift", lift.Run, thenTidy},
	{"uninit", uninit.Run, asIs}, // before the passes that merge blocks, which carry the flag along
	{"shortcircuit", shortcircuit.Run, thenTidy},
	{"slab", slab.Run, thenTidy},
	{"doublebuffer", doublebuffer.Run, thenTidy},
	{"pool", pool.Run, asIs}, // last: it must know how long each block lives
}

// Standard finds the parallelism in one nest and builds its guard.
var Standard = Pipeline{
	{"common", unmask.Common, asIs},       // before the passes that hoist what every iteration does
	{"headers", invariants.Run, thenTidy}, // a bound such as len(m.rows) must be invariant before its loop can count
	{"induction", induction.Run, asIs},
	{"rebase", rebase.Run, thenTidy}, // before unroll, which needs constant bounds
	{"unroll", unroll.Run, thenTidy},
	{"linearise", linearise.Run, thenTidy},
	{"bounds", bounds.Run, thenTidy},
	{"invariants", invariants.Run, thenTidy}, // unrolling and the loss of checks have made more
	{"promote", promote.Run, thenTidy},       // after bounds, since an element that is checked in the loop varies
	{"faults", faults.Run, asIs},
	{"raise", raise.Run, asIs},
	{"dissolve", operators.Dissolve, thenTidy},
	{"overlap", overlap.Run, thenTidy}, // last: it must know which accesses have been reordered
}

// CPU follows Standard, and makes the kernels and blocks that Sequential and Multicore share.
var CPU = Pipeline{
	{"unmask", unmask.Run, thenTidy}, // before narrow, which sees through a select
	{"narrow", narrow.Run, thenTidy}, // before the passes that weigh lanes, of which narrow types have more
	{"layout", layout.Run, thenTidy},
	{"borders", borders.Run, asIs},
	{"separable", separable.Run, thenTidy}, // after borders, which takes the clamps out of a stencil
	{"chooselanes", chooselanes.Run, asIs},
	{"split", split.Run, asIs}, // after chooselanes, which changes how long an iteration takes
	{"outline", outline.Run, thenTidy},
	{"vectormath", vectormath.Run, asIs},
	{"unrollbins", unroll.Histograms, thenTidy},
}

// Contraction stands in for Standard and CPU on a copy of a nest, and makes of it a matrix product that is tried first.
var Contraction = slices.Concat(Standard.before("promote"), Pipeline{
	{"isolate", contract.Isolate, asIs},
	{"faults", faults.Run, asIs},
	{"raise", raise.Inside, asIs}, // the outermost loop may be the one that folds
	{"dissolve", operators.Dissolve, thenTidy},
	{"overlap", overlap.Run, thenTidy},
	{"contract", contract.Run, thenTidy},
	{"contractlanes", contract.Finish, asIs},
	{"outline", outline.Run, thenTidy},
	{"vectormath", vectormath.Run, asIs},
})

// Scheduling stands in for Standard and CPU on a copy of a nest, and gives it another order, which is tried first.
func Scheduling(machine schedule.Machine) Pipeline {
	return slices.Concat(Standard.before("unroll"), Pipeline{
		{"rotate", rotate.Run, thenTidy}, // once the time loop counts, and before anything needs its buffers fixed
	}, Standard.before("faults").from("unroll"), Pipeline{
		{"raise", raise.Inside, asIs},
		{"dissolve", operators.Dissolve, thenTidy},
		{"overlap", overlap.Run, thenTidy}, // while the extents are still easy to find
		{"unmask", unmask.Run, thenTidy},
		{"narrow", narrow.Run, thenTidy},
		{"schedule", machine.Run, thenTidy},
		{"chooselanes", chooselanes.Everywhere, asIs},
		{"split", split.Everywhere, asIs},
	}, CPU.from("outline"))
}

// Sequential follows CPU, for the tag futgen_seq.
var Sequential = Pipeline{
	{"firstorder", firstorder.Run, asIs},
}

// Multicore follows CPU otherwise.
var Multicore = Pipeline{
	{"multicore", multicore.Run, asIs},
}

// Host finishes a tail, once its nests have been compiled on their own.
var Host = Pipeline{
	{"host", nests.Finish, asIs},
}

// Names lists every pass, in order.
func Names() (names []string) {
	for _, pipeline := range []Pipeline{Basic, Whole, Derivative(nil, true, true), Standard, CPU, Contraction, Scheduling(schedule.CPU), Sequential, Multicore, Host} {
		for _, pass := range pipeline {
			if !slices.Contains(names, pass.Name) {
				names = append(names, pass.Name)
			}
		}
	}
	return names
}
