package passes

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/simplify"
)

// A Pipeline is a list of passes.
type Pipeline []Pass

// A Pass transforms a program in place. Its only error is an ir.Declined.
type Pass struct {
	Name string
	Run  func(*ir.Program) error
	Tidy bool // it leaves work for the simplifier and for CSE
}

const (
	asIs     = false
	thenTidy = true
)

// A Crash is a fault of the compiler: a panic, or a program that breaks the IR's rules.
type Crash struct{ Pass, Detail string }

func (c *Crash) Error() string { return "pass " + c.Pass + ": " + c.Detail }

// Run applies the pipeline to p. After each pass it calls observe, unless that is nil, and checks the program.
// An error is an ir.Declined or a Crash.
func (pipeline Pipeline) Run(p *ir.Program, observe func(pass string, p *ir.Program)) error {
	for _, pass := range pipeline {
		err := Guarded(pass.Name, func() error {
			if err := pass.Run(p); err != nil {
				return err
			}
			if pass.Tidy {
				tidy(p)
			}
			if observe != nil {
				observe(pass.Name, p)
			}
			return check.Program(p)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// firstOf returns a function that runs each pipeline on a copy of a program, until one does not decline it. If all do,
// it returns the outcome of the first.
func firstOf(observe func(pass string, p *ir.Program), pipelines ...Pipeline) func(*ir.Program) (*ir.Program, error) {
	return func(p *ir.Program) (first *ir.Program, refusal error) {
		for _, pipeline := range pipelines {
			fork := p.Fork()
			err := pipeline.Run(fork, observe)
			if err == nil {
				err = CheckGuard(fork.Region())
			}
			if _, declined := errors.AsType[*ir.Declined](err); !declined {
				return fork, err
			} else if first == nil {
				first, refusal = fork, err
			}
		}
		return first, refusal
	}
}

// CheckGuard declines a region whose guard cannot pass.
func CheckGuard(region *ir.Func) error {
	for _, s := range region.Body.Stmts {
		if s.Op == ir.Assume && s.Args[0] == ir.False {
			return ir.Decline("its guard would always fail, since it needs: %s", s.Need.Text)
		}
	}
	return nil
}

// before returns the passes that precede the named one.
func (pipeline Pipeline) before(name string) Pipeline {
	return pipeline[:slices.IndexFunc(pipeline, func(pass Pass) bool { return pass.Name == name })]
}

// from returns the named pass and those that follow it.
func (pipeline Pipeline) from(name string) Pipeline { return pipeline[len(pipeline.before(name)):] }

func tidy(p *ir.Program) {
	for _, f := range p.Funcs {
		if simplify.Func(f); cse.Func(f) {
			simplify.Func(f)
		}
	}
}

// Guarded runs a step of the compiler, and turns a panic, or any error but an ir.Declined, into a Crash.
func Guarded(name string, step func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &Crash{name, fmt.Sprintf("%v\n%s", r, debug.Stack())}
		}
	}()
	err = step()
	_, declined := errors.AsType[*ir.Declined](err)
	if _, crashed := errors.AsType[*Crash](err); err != nil && !declined && !crashed {
		return &Crash{name, err.Error()}
	}
	return err
}
