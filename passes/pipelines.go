// Package passes holds the pipelines that turn a lowered region into code for a target, and runs them. Each pass is
// a package below this one.
package passes

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/borders"
	"github.com/futgen/futgen/passes/bounds"
	"github.com/futgen/futgen/passes/chooselanes"
	"github.com/futgen/futgen/passes/cold"
	"github.com/futgen/futgen/passes/contract"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/deadfuncs"
	"github.com/futgen/futgen/passes/doublebuffer"
	"github.com/futgen/futgen/passes/edge"
	"github.com/futgen/futgen/passes/expand"
	"github.com/futgen/futgen/passes/faults"
	"github.com/futgen/futgen/passes/firstorder"
	"github.com/futgen/futgen/passes/flatten"
	"github.com/futgen/futgen/passes/fuse"
	"github.com/futgen/futgen/passes/induction"
	"github.com/futgen/futgen/passes/inline"
	"github.com/futgen/futgen/passes/interchange"
	"github.com/futgen/futgen/passes/invariants"
	"github.com/futgen/futgen/passes/inward"
	"github.com/futgen/futgen/passes/jam"
	"github.com/futgen/futgen/passes/launch"
	"github.com/futgen/futgen/passes/layout"
	"github.com/futgen/futgen/passes/lift"
	"github.com/futgen/futgen/passes/linearise"
	"github.com/futgen/futgen/passes/merge"
	"github.com/futgen/futgen/passes/migrate"
	"github.com/futgen/futgen/passes/mirror"
	"github.com/futgen/futgen/passes/multicore"
	"github.com/futgen/futgen/passes/narrow"
	"github.com/futgen/futgen/passes/nests"
	"github.com/futgen/futgen/passes/offload"
	"github.com/futgen/futgen/passes/operators"
	"github.com/futgen/futgen/passes/outline"
	"github.com/futgen/futgen/passes/overfill"
	"github.com/futgen/futgen/passes/overlap"
	"github.com/futgen/futgen/passes/pool"
	"github.com/futgen/futgen/passes/promote"
	"github.com/futgen/futgen/passes/raise"
	"github.com/futgen/futgen/passes/rebase"
	"github.com/futgen/futgen/passes/rotate"
	"github.com/futgen/futgen/passes/schedule"
	"github.com/futgen/futgen/passes/separable"
	"github.com/futgen/futgen/passes/short"
	"github.com/futgen/futgen/passes/shortcircuit"
	"github.com/futgen/futgen/passes/simplify"
	"github.com/futgen/futgen/passes/slab"
	"github.com/futgen/futgen/passes/split"
	"github.com/futgen/futgen/passes/stage"
	"github.com/futgen/futgen/passes/teams"
	"github.com/futgen/futgen/passes/terms"
	"github.com/futgen/futgen/passes/tile"
	"github.com/futgen/futgen/passes/transpose"
	"github.com/futgen/futgen/passes/uninit"
	"github.com/futgen/futgen/passes/unmask"
	"github.com/futgen/futgen/passes/unroll"
	"github.com/futgen/futgen/passes/vectormath"
	"github.com/futgen/futgen/passes/versions"
	"github.com/futgen/futgen/passes/widen"
)

// Basic flattens and cleans a freshly lowered program.
var Basic = Pipeline{
	{"inline", inline.Run, asIs},
	{"deadfuncs", deadfuncs.Run, asIs},
	{"straighten", cold.Straighten, asIs},
	{"pin", raise.PinRunningTotals, asIs}, // before simplify, which drops dead stores
	{"simplify", simplify.Run, asIs},
	{"cse", cse.Run, thenTidy}, // after simplify, which finds the arrays that loops only read
	{"operators", operators.Classify, thenTidy},
	{"foresee", cold.Foresee, thenTidy},
}

// Whole follows Basic in a region that allocates. It works on plain loops, across nests, and without their guards.
var Whole = Pipeline{
	{"counting", induction.Prove, asIs},
	{"checks", bounds.Prove, thenTidy}, // so that a loop that fills a new slice can die with it
	{"fuse", fuse.Run, asIs},
	{"rechecks", bounds.Prove, thenTidy}, // fusion repeats checks where more is known
	{"lift", lift.Run, thenTidy},
	{"privatise", uninit.Privatise, asIs},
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
	{"holders", edge.Holders, thenTidy},
	{"edge", edge.Run, thenTidy},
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
	{"vouch", unmask.Loads, thenTidy},
	{"winners", narrow.Winners, thenTidy},
	{"jam", jam.Run, thenTidy},
	{"split", split.Run, asIs}, // after chooselanes, which changes how long an iteration takes
	{"outline", outline.Run, thenTidy},
	{"vectormath", vectormath.Run, asIs},
	{"unrolltight", unroll.Partly, thenTidy}, // before short, whose loops have only a few iterations
	{"short", short.Run, thenTidy},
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

// Staging stands in for Standard and CPU on a copy of a loop that reads ahead of its store, which is tried first.
var Staging = slices.Concat(Standard.before("faults"), Pipeline{
	{"readahead", stage.Isolate, asIs},
}, Standard.from("faults"), Pipeline{
	{"stage", stage.Run, thenTidy},
}, CPU.from("outline"))

// Probe follows Standard on a copy of a nest that has cold paths, and leaves what finds out whether one is taken.
var Probe = Pipeline{
	{"probe", cold.Probe, thenTidy},
}

// Search follows Probe, where the source can take over in the middle of the loop.
var Search = Pipeline{
	{"search", cold.Search, thenTidy},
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

// WholeGPU stands in for Whole in a region for a GPU.
var WholeGPU = slices.Concat(Whole.before("lift"), Pipeline{
	{"interchange", interchange.Run, thenTidy}, // while each row is still an allocation of its own
}, Whole.from("lift"), Pipeline{
	{"overfill", overfill.Run, thenTidy}, // after pool, since only what outlives the region is trimmed
})

// GPU follows Basic and WholeGPU on a copy of a region, and makes of it a transaction on a device. observe sees its nests.
func GPU(machine schedule.Machine, observe func(pass string, p *ir.Program)) Pipeline {
	return Pipeline{
		{"offload", offload.Optimiser(firstOf(observe, deviceNest, deviceSchedule(machine))).Run, thenTidy},
		{"hostloops", induction.Prove, asIs}, // so that the extents and the work of a time loop can be bounded
		{"expand", expand.Run, thenTidy},
		{"mirror", mirror.Run, thenTidy},
		{"versions", versions.Run, thenTidy}, // after mirror, which would count the work twice
		{"launch", launch.Run, asIs},         // from here on the simplifier, which knows nothing of kernels, keeps out
		{"widen", widen.Run, asIs},
		{"teams", teams.Run, asIs},
		{"migrate", migrate.Run, asIs}, // after teams, whose widths the host must be able to compute
		{"merge", merge.Run, asIs},
		{"terms", terms.Run, asIs},
	}
}

// deviceNest is what the pass offload runs on each nest.
var deviceNest = slices.Concat(Standard.before("promote"), Pipeline{
	{"inward", inward.Run, asIs}, // before promote, which then finds each element updated by an inner loop
}, Standard.before("overlap").from("promote"), Pipeline{
	{"flatten", flatten.Run, asIs},
	{"tile", tile.Run, asIs},
	{"rereads", transpose.Isolate, asIs},
	{"overlap", overlap.Run, thenTidy},
	{"transpose", transpose.Run, thenTidy}, // last, since the guard's analyses allow no store before the nest
})

// deviceSchedule is tried on a nest whose outermost loop is not parallel.
func deviceSchedule(machine schedule.Machine) Pipeline {
	return slices.Concat(Pipeline{{"affine", schedule.Require, asIs}}, Scheduling(machine).before("narrow"), Pipeline{
		{"schedule", machine.Run, thenTidy},
		{"flatten", flatten.Proved, asIs},
	})
}

// Names lists every pass, in order.
func Names() (names []string) {
	for _, pipeline := range []Pipeline{Basic, Whole, Derivative(nil, true, true), Standard, Probe, Search, CPU, Contraction, Scheduling(schedule.CPU), Staging, Sequential, Multicore, Host, WholeGPU, deviceNest, deviceSchedule(schedule.GPU), GPU(schedule.GPU, nil)} {
		for _, pass := range pipeline {
			if !slices.Contains(names, pass.Name) {
				names = append(names, pass.Name)
			}
		}
	}
	return names
}
