package compile

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/derive"
	"github.com/futgen/futgen/targets/golang"
)

// A Derivative is the kernel functions that compute one.
type Derivative struct {
	*load.Derivative
	Cotangents []*types.Var // the variables that stand for those of a VJP

	// Kernel needs what the function writes to overlap nothing else that it uses. If it writes to any operand,
	// Overlapping is the slower kernel for the other calls, and Written and Read list the operands to test.
	Kernel, Overlapping *Kernel
	Written, Read       []*types.Var

	Panics, Spare bool // see lower.Whole
}

// A Kernel is a function that takes addresses, and reports whether the platform let it run.
type Kernel struct {
	Func string
	Args []Argument
}

// An Argument is an operand, or a shadow of it: its adjoint, its tangent, or with both the tangent of its adjoint.
type Argument struct {
	Operand
	Adjoint, Tangent bool

	// Made says that the kernel allocates this shadow itself, so that it may start as nil.
	Made bool
}

// Derive compiles a derivative of an entry. If the entry cannot be differentiated, the error is a load.Diagnostics.
func (u *Unit) Derive(entry *load.Entry, asked *load.Derivative) (*Derivative, error) {
	d := &Derivative{Derivative: asked}
	notes := u.notes
	u.notes = nil
	err := u.deriveKernels(entry, d)
	for _, note := range u.notes {
		notes = append(notes, Note{Pos: note.Pos, Text: "in " + entry.Name + asked.Mode.Suffix() + ", " + note.Text, Device: note.Device})
	}
	u.notes = notes
	pos := u.pkg.Position(asked.Pos)
	if declined, ok := errors.AsType[*ir.Declined](err); ok {
		if declined.Pos != (ir.Pos{}) {
			pos = declined.Pos
		}
		reason := strings.Replace(declined.Reason, " at "+pos.String(), "", 1)
		return nil, load.Diagnostics{{Pos: pos, Text: fmt.Sprintf("cannot differentiate %s: %s", u.entry, reason)}}
	} else if err != nil {
		return nil, fmt.Errorf("%s: internal error while differentiating entry %s, in %w", pos, u.entry, err)
	}
	return d, nil
}

func (u *Unit) deriveKernels(entry *load.Entry, d *Derivative) (err error) {
	if why := u.pkg.Immovable(entry.Decl); why != "" {
		return ir.Decline("%s", why)
	}
	if d.Kernel, err = u.deriveKernel(entry, d, true); err == nil && len(d.Written) > 0 {
		d.Overlapping, err = u.deriveKernel(entry, d, false)
	}
	return err
}

func (u *Unit) deriveKernel(entry *load.Entry, d *Derivative, apart bool) (*Kernel, error) {
	var whole *lower.Whole
	if err := passes.Guarded(lowering, func() (err error) {
		whole, err = lower.Function(u.source(), entry.Decl, entry.Exact, d.Mode)
		return err
	}); err != nil {
		return nil, err
	}
	p, kernel := whole.Program, &Kernel{Func: d.Mode.Suffix()}
	if apart {
		d.Cotangents, d.Panics, d.Spare = whole.Cotangents, whole.Panics, whole.Spare
		d.sortOperands(whole)
		whole.SetApart()
	} else {
		kernel.Func += "Overlapping"
	}
	p.Region().Name, p.Library = string(d.Mode), library
	u.dump(lowering, p)

	problem, args := &derive.Problem{}, map[int]Argument{}
	for _, in := range whole.Inputs {
		if k := slices.Index(whole.Cotangents, in.Var); k >= 0 && in.Result == 0 {
			in.Var = d.Cotangents[k]
		}
		if args[in.Params[0]] = (Argument{Operand: in.Operand}); in.Result == 0 && slices.Contains(d.Params, in.Var) {
			problem.Seeds = append(problem.Seeds, in.Params[0])
			if apart && !whole.Spare && lower.IsFlatSlice(in.Var.Type()) {
				problem.Flat = append(problem.Flat, in.Params[0])
			}
		}
	}
	reverse, forward := d.Mode != load.JVP, d.Mode == load.JVP || d.Mode == load.HVP
	if err := passes.Basic.Run(p, u.dump); err != nil {
		return nil, err
	}
	if err := derivativeShape.check(p.Region()); err != nil {
		return nil, err
	}
	if err := slices.Concat(passes.Derivative(problem, reverse, forward), passes.Whole).Run(p, u.dump); err != nil {
		return nil, err
	}
	for _, s := range problem.Adjoints {
		args[s.Param] = Argument{Operand: args[s.Of].Operand, Adjoint: true, Made: slices.Contains(problem.Made, s.Param)}
	}
	for _, s := range problem.Tangents {
		args[s.Param] = Argument{Operand: args[s.Of].Operand, Adjoint: args[s.Of].Adjoint, Tangent: true, Made: slices.Contains(problem.Made, s.Param)}
	}
	if p.Region().Body.Contains(ir.Assume) {
		return nil, errors.New("its kernel has a guard, but nothing to fall back on")
	}
	if err := u.finishDerivative(p, apart); err != nil {
		return nil, err
	}

	body, inputs, used := p.Region().Body, []golang.Input{}, map[*ir.Value]bool{}
	for use := range body.Uses() {
		used[*use] = true
	}
	for k, param := range body.Params {
		if arg, ok := args[k]; ok && used[param] {
			kernel.Args, inputs = append(kernel.Args, arg), append(inputs, golang.Input{Name: param.Name, Params: []int{k}})
		}
	}
	u.code.common = append(u.code.common, golang.Region(p.Region(), kernel.Func, "the derivative of the function at", inputs))
	return kernel, d.checkOperands(kernel)
}

// finishDerivative takes a derivative through what is left of the pipelines for a tail. The kernel for operands that
// overlap is seldom run, and not worth the code of any nests.
func (u *Unit) finishDerivative(p *ir.Program, withNests bool) (err error) {
	var inner []*ir.Program
	if withNests {
		if inner, err = u.extractNests(p, Site{}, new(budget).chargeNest); err != nil {
			return err
		}
	}
	if err := passes.Host.Run(p, u.dump); err != nil || !withNests {
		return err
	}
	if err := u.emitNests(p, inner, func(nest *ir.Program) { u.notes = append(u.notes, explain(nest.Remarks)...) }); err != nil {
		return err
	}
	p.Remarks = slices.DeleteFunc(p.Remarks, func(r ir.Remark) bool {
		if r.Kind == ir.Checkpointed {
			u.notes = append(u.notes, Note{Pos: r.Pos, Text: "loop is checkpointed, in segments of the square root of its length"})
		}
		return r.Kind == ir.Checkpointed || r.Kind == ir.Fused
	})
	u.notes = append(u.notes, explain(p.Remarks)...)
	return nil
}

// sortOperands finds which operands a function may write through.
func (d *Derivative) sortOperands(whole *lower.Whole) {
	f := whole.Program.Region()
	tracer, written := origin.Trace(f), map[*ir.Value]bool{}
	var mark func(p *ir.Value)
	mark = func(p *ir.Value) {
		for _, root := range tracer.Of(p) {
			if written[root] {
				continue
			}
			if written[root] = true; root.Op() != ir.Load {
				continue
			}
			mark(root.Arg(1))
			for s := range f.Body.All() {
				if s.Op == ir.Store && s.Args[0].Array == root.Arg(0).Array {
					mark(s.Args[3])
				}
			}
		}
	}
	for s := range f.Body.All() {
		if s.Op == ir.Store && !s.Args[0].Array.Memory.Fresh {
			mark(s.Args[1])
		}
	}
	for _, in := range whole.Inputs {
		switch {
		case in.Result > 0, slices.Contains(whole.Cotangents, in.Var):
		case written[f.Body.Params[in.Params[0]]]:
			d.Written = append(d.Written, in.Var)
		default:
			d.Read = append(d.Read, in.Var)
		}
	}
}

// checkOperands declines an operand that the caller could not follow to its end, to test it or to make its shadow.
func (d *Derivative) checkOperands(kernel *Kernel) error {
	followed := slices.Clone(d.Params)
	if len(d.Written) > 0 {
		followed = slices.Concat(d.Written, d.Read)
	}
	for _, arg := range kernel.Args {
		if arg.Adjoint || arg.Tangent {
			followed = append(followed, arg.Var)
		}
	}
	for _, v := range followed {
		if load.IsRecursive(v.Type()) {
			return ir.Decline("%s is of a recursive type", v.Name())
		}
	}
	return nil
}
