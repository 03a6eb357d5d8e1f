// Package check verifies that a program obeys the rules of the IR. It takes linear time, and runs after every pass.
package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
)

// Program returns the first broken rule that it finds in p, with the function and statement that break it.
func Program(p *ir.Program) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case violation:
			err = r.error
		default:
			panic(r)
		}
	}()
	c := &checker{stage: p.Stage, values: map[*ir.Value]*state{}, funcs: map[*ir.Func]progress{}}
	for _, f := range p.Funcs {
		if _, twice := c.funcs[f]; twice {
			return fmt.Errorf("%s is in the program twice", f.Name)
		}
		c.funcs[f] = waiting
	}
	for _, f := range p.Funcs {
		c.calleesFirst(f)
	}
	return nil
}

// A violation is what the checker panics with, and Program recovers.
type violation struct{ error }

type progress uint8

const (
	waiting progress = iota + 1
	started
	finished
)

type checker struct {
	stage  ir.Stage
	funcs  map[*ir.Func]progress
	values map[*ir.Value]*state

	fn       *ir.Func
	stmt     *ir.Stmt // the statement being checked, or nil
	depth    int      // the number of blocks around it
	floor    int      // it may consume only versions defined at this depth or deeper
	stored   bool     // whether a statement before it may store
	consumed []*state // in order, so that a branch can be undone
}

type state struct {
	depth             int
	inScope, consumed bool
}

func (c *checker) fail(format string, args ...any) {
	place := c.fn.Name
	if s := c.stmt; s != nil {
		place += ": " + s.Op.String()
		if s.Pos != (ir.Pos{}) {
			place += " at " + s.Pos.String()
		}
	}
	panic(violation{fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))})
}

func (c *checker) require(ok bool, rule string) {
	if !ok {
		c.fail("%s", rule)
	}
}

func describe(v *ir.Value) string {
	switch {
	case v.Def != nil:
		return fmt.Sprintf("%s (from %s)", cmp.Or(v.Name, "a value"), v.Def.Op)
	case v.IsConst():
		return "a constant"
	}
	return cmp.Or(v.Name, "a parameter")
}

func (c *checker) calleesFirst(f *ir.Func) {
	if c.funcs[f] == finished {
		return
	}
	c.funcs[f] = started
	c.fn, c.stmt = f, nil
	c.require(f.Body != nil, "it has no body")
	for s := range f.Body.All() {
		c.fn, c.stmt = f, s
		c.require(!slices.Contains(s.Blocks, nil), "a block is nil")
		if s.Op == ir.Call {
			c.require(c.funcs[s.Callee] != 0, "the callee is not in the program")
			c.require(c.funcs[s.Callee] != started, "calls form a cycle")
			c.calleesFirst(s.Callee)
		}
	}
	c.function(f)
	if f.Vector != nil {
		c.require(f.Kind == ir.Kernel && f.Vector.Kind == ir.Kernel, "only a kernel has a vector form, itself a kernel")
		c.function(f.Vector)
		c.match("vector parameter", f.Vector.Body.Params, f.Body.Params)
	}
	c.funcs[f] = finished
}

func (c *checker) function(f *ir.Func) {
	c.fn, c.stmt, c.stored = f, nil, false
	c.block(f.Body)
	if f.Kind == ir.Kernel {
		c.kernel(f.Body)
	}
}

func (c *checker) block(b *ir.Block) {
	owner := c.stmt
	c.depth++
	c.define(b.Params, nil)
	for _, s := range b.Stmts {
		c.statement(s)
	}
	c.stmt = owner
	c.use(b.Yield)
	c.consume(b.Yield)
	c.forget(b.Params)
	for _, s := range b.Stmts {
		c.forget(s.Results)
	}
	c.depth--
}

func (c *checker) statement(s *ir.Stmt) {
	c.stmt = s
	c.use(s.Args)
	c.require(len(s.Blocks) == blockCount(s), "wrong number of blocks")
	c.placement(s)
	switch {
	case s.Op == ir.If:
		c.branches(s)
	case s.Op.IsLoop():
		c.consume(s.Args)
		c.iterations(s)
	case s.Op == ir.Store:
		c.consume(s.Args)
		c.stored = true
	case s.Op == ir.Call:
		c.call(s)
	case s.Op == ir.Launch:
		c.launch(s)
	case s.Op == ir.Try:
		c.block(s.Blocks[0]) // it consumes what the callee does
	}
	c.define(s.Results, s)
	c.types(s)
}

// branches lets each arm consume the same versions. What either consumes is gone afterwards.
func (c *checker) branches(s *ir.Stmt) {
	before := len(c.consumed)
	c.block(s.Blocks[0])
	byThen := slices.DeleteFunc(slices.Clone(c.consumed[before:]), func(v *state) bool { return !v.inScope })
	c.consumed = c.consumed[:before]
	for _, v := range byThen {
		v.consumed = false
	}
	c.block(s.Blocks[1])
	for _, v := range byThen {
		if !v.consumed {
			v.consumed, c.consumed = true, append(c.consumed, v)
		}
	}
}

// iterations lets the body consume only its own versions, since it runs again; and the other blocks none, since they
// cannot yield one.
func (c *checker) iterations(s *ir.Stmt) {
	floor := c.floor
	c.floor = c.depth + 1
	c.block(s.Body())
	for _, b := range s.Blocks[1:] {
		c.floor = c.depth + 1
		c.block(b)
		for _, v := range b.Params {
			c.require(!c.values[v].consumed, "only the body of a loop may consume a version")
		}
	}
	c.floor = floor
}

func (c *checker) call(s *ir.Stmt) {
	returned := map[*ir.Array]bool{}
	for _, v := range s.Callee.Body.Yield {
		returned[v.Array] = true
	}
	for i, v := range s.Args {
		if v.Type == ir.Version && returned[v.Array] {
			c.consume(s.Args[i : i+1])
			c.stored = true
		}
	}
}

func (c *checker) define(values []*ir.Value, def *ir.Stmt) {
	for _, v := range values {
		switch {
		case v == nil || v.IsConst():
			c.fail("it defines nil or a constant")
		case c.values[v] != nil:
			c.fail("%s is defined twice", describe(v))
		case v.Def != def:
			c.fail("%s has the wrong Def", describe(v))
		case v.Type < ir.Bool || v.Type > ir.Version:
			c.fail("%s has no type", describe(v))
		case (v.Type == ir.Version) != (v.Array != nil):
			c.fail("%s must have an array if and only if it is a version", describe(v))
		case v.Array != nil && (v.Array.Memory == nil || !storable.has(v.Array.Elem)):
			c.fail("array %s needs a memory and a scalar element", v.Array.Name)
		}
		c.values[v] = &state{depth: c.depth, inScope: true}
	}
}

func (c *checker) forget(values []*ir.Value) {
	for _, v := range values {
		c.values[v].inScope = false
	}
}

func (c *checker) use(values []*ir.Value) {
	for _, v := range values {
		switch known := c.values[v]; {
		case v == nil:
			c.fail("it uses nil")
		case v.IsConst():
			c.require(v.Name == "" && v.Def == nil && storable.has(v.Type), "a constant is modified, or is no scalar")
		case known == nil || !known.inScope:
			c.fail("%s is not in scope", describe(v))
		case known.consumed:
			c.fail("%s is used after it is consumed", describe(v))
		}
	}
}

// consume consumes the versions among values.
func (c *checker) consume(values []*ir.Value) {
	for _, v := range values {
		if v.Type != ir.Version {
			continue
		}
		known := c.values[v]
		if known.consumed {
			c.fail("%s is consumed twice", describe(v))
		}
		if known.depth < c.floor {
			c.fail("%s is consumed in a loop that does not carry it", describe(v))
		}
		known.consumed, c.consumed = true, append(c.consumed, known)
	}
}
