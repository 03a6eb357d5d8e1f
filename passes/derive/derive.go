// Package derive differentiates a whole function, in forward or in reverse mode. Its output is ordinary loops, which
// the other passes fuse, share among cores and vectorise.
//
// Each memory that a derivative flows through gets a shadow of the same layout, and each pointer into it a shadow
// pointer. The region takes its operands by address, so the caller supplies the shadows of those.
//
// Forward mode computes a tangent beside each value:
//
//	y[i] = x[i]*x[i]    becomes    y[i] = x[i]*x[i]; dy[i] = 2*x[i]*dx[i]
//
// Reverse mode follows the function with its transpose. There is no global tape: each iteration of a reversed loop
// replays as much of the body as it needs (replay.go), and only what has been overwritten is saved (tape.go).
//
//	loop i { s += exp(w*x[i]) }    becomes    loop i { e = exp(w*x[i]); s += e; dw += e*x[i] }
//
// The two compose: forward mode over reverse mode gives a product with the Hessian.
//
// A value is active if it depends on a seed and the outcome depends on it. The passes decline a function in which an
// active value passes through its bits, or through a function that has no rule in partial.go.
package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/simplify"
)

// TangentOf is the Text of a Lib that stands for the tangent of its operand. Forward mode replaces it.
const TangentOf = "derive.TangentOf"

// A Problem is a derivative to take of a region. It names the region's parameters by position.
type Problem struct {
	Seeds []int // pointers; the derivative is with respect to every float that they reach
	Flat  []int // those of the seeds that point to a slice without pointers, whose spare capacity is not used

	// The shadows that each mode has added as parameters.
	Adjoints, Tangents []Shadow
	// Made lists those that need not reach anything, since the region allocates their memory.
	Made []int

	shadows map[*ir.Memory]bool
}

func (pr *Problem) remember(sh *shadows) {
	if pr.shadows == nil {
		pr.shadows = map[*ir.Memory]bool{}
	}
	for _, array := range sh.arrays {
		pr.shadows[array.Memory] = true
	}
}

// A Shadow says that one pointer parameter is the shadow of another. It must reach memory of the same shape, which
// holds zeros, or for a seed's tangent the direction.
type Shadow struct{ Of, Param int }

// Forward replaces each TangentOf. After Reverse, it also gives tangents to the adjoints of the seeds.
func (pr *Problem) Forward(p *ir.Program) error {
	f := p.Region()
	unthread(f)
	var outputs []int
	for _, s := range pr.Adjoints {
		if slices.Contains(pr.Seeds, s.Of) {
			outputs = append(outputs, s.Param)
		}
	}
	a := analyse(f, pr.Seeds, outputs)
	if err := a.checkRules(); err != nil {
		return err
	}
	sh := mirror(a, "t")
	pr.Tangents = sh.params
	pr.remember(sh)
	forward(a, sh)
	sh.yield(outputs)
	finish(f)
	return nil
}

// Reverse adds to the shadows of the seeds the gradient of the float that the region yields, which it then no longer
// yields.
func (pr *Problem) Reverse(p *ir.Program) error {
	f := p.Region()
	unthread(f)
	if err := analyse(f, pr.Seeds, nil).checkRules(); err != nil {
		return err
	}
	countWhiles(f)
	for hoistHeaders(analyse(f, pr.Seeds, nil)) {
		tidy(f)
	}
	hoistLoads(analyse(f, pr.Seeds, nil))
	tidy(f)
	detachSums(analyse(f, pr.Seeds, nil))
	needs := shrinkTapes(p, pr.Seeds)
	r := reverse(analyse(f, pr.Seeds, nil), needs)
	pr.Adjoints = r.shadows.params
	pr.remember(r.shadows)
	r.shadows.yield(pr.Seeds)
	finish(f)
	return nil
}

// unthread makes branches and loops carry no arrays, so that accesses can be added and moved freely.
func unthread(f *ir.Func) {
	for s := range f.Body.All() {
		for k, v := range slices.Backward(s.Results) {
			if v.Type == ir.Version && len(s.Blocks) > 0 {
				s.DropResult(k)
			}
		}
	}
}

func finish(f *ir.Func) {
	ir.Rethread(f)
	simplify.Func(f)
	cse.Func(f)
}

// tidy simplifies f between two rewrites.
func tidy(f *ir.Func) {
	finish(f)
	unthread(f)
}

var null = ir.Zero(ir.Ptr)

func arrayOf(access *ir.Stmt) *ir.Array { return access.Args[0].Array }

// anyVersion stands for whichever version of an array is current, until ir.Rethread finds it.
func anyVersion(array *ir.Array) *ir.Value {
	return &ir.Value{Type: ir.Version, Name: array.Name, Array: array}
}

func load(b *ir.Builder, array *ir.Array, base, offset *ir.Value, text string) *ir.Value {
	v := b.Op(ir.Load, anyVersion(array), base, offset)
	v.Def.Text = text
	return v
}

func store(b *ir.Builder, array *ir.Array, base, offset, x *ir.Value, text string) *ir.Stmt {
	s := b.Op(ir.Store, anyVersion(array), base, offset, x).Def
	s.Text = text
	return s
}

// prefixed names the derivative of what the source calls name.
func prefixed(prefix, name string) string {
	if name == "" {
		return ""
	}
	return prefix + " " + name
}
