package check

import (
	"strings"

	"github.com/futgen/futgen/ir"
)

// A class is a set of types.
type class uint16

const (
	integers class = 1<<(ir.U64+1) - 1<<ir.I8
	floats   class = 1<<ir.F32 | 1<<ir.F64
	numbers        = integers | floats
	logical        = integers | 1<<ir.Bool
	storable       = numbers | 1<<ir.Bool | 1<<ir.Ptr
)

func (k class) has(t ir.Type) bool { return k&(1<<t) != 0 }

// uniform describes the operations whose operands share one type.
var uniform = map[ir.Op]struct {
	arity    int
	operands class
}{
	ir.Add: {2, numbers}, ir.Sub: {2, numbers}, ir.Mul: {2, numbers}, ir.Div: {2, numbers}, ir.Rem: {2, integers},
	ir.Neg: {1, numbers}, ir.Min: {2, numbers}, ir.Max: {2, numbers},
	ir.And: {2, logical}, ir.Or: {2, logical}, ir.Xor: {2, logical}, ir.Not: {1, logical},
	ir.Eq: {2, storable}, ir.Ne: {2, storable}, ir.Lt: {2, numbers}, ir.Le: {2, numbers},
	ir.Abs: {1, floats}, ir.Sqrt: {1, floats}, ir.FMA: {3, floats},
	ir.Floor: {1, floats}, ir.Ceil: {1, floats}, ir.Trunc: {1, floats}, ir.RoundEven: {1, floats},
}

// fixed describes the operations that take and give the same types always.
var fixed = map[ir.Op]struct{ args, results []*ir.Value }{
	ir.Window:   {typed(ir.Ptr, ir.I64), typed(ir.Ptr)},
	ir.Offset:   {typed(ir.Ptr, ir.I64, ir.I64, ir.I64), typed(ir.Ptr)},
	ir.Assume:   {typed(ir.Bool), nil},
	ir.Span:     {typed(ir.Ptr, ir.I64, ir.I64), typed(ir.Extent)},
	ir.Rows:     {typed(ir.Ptr, ir.I64, ir.I64, ir.I64, ir.I64, ir.I64), typed(ir.Extent)},
	ir.Disjoint: {typed(ir.Extent, ir.Extent), typed(ir.Bool)},
	ir.Distinct: {typed(ir.Extent), typed(ir.Bool)},
	ir.Grain:    {typed(ir.I64, ir.F64), typed(ir.I64)},

	ir.Begin:      {typed(ir.F64), nil},
	ir.Mirror:     {typed(ir.Ptr, ir.I64, ir.I64, ir.I64), typed(ir.Ptr)},
	ir.MirrorRows: {typed(ir.Ptr, ir.I64, ir.I64, ir.I64, ir.I64, ir.I64, ir.I64), nil},
	ir.Start:      {typed(ir.I64), nil},
	ir.Worker:     {nil, typed(ir.I64)},
	ir.Trim:       {typed(ir.Ptr, ir.I64), nil},
	ir.Export:     {typed(ir.Ptr), typed(ir.Ptr)},
	ir.Commit:     {},
}

// typed returns a stand-in for a value of each type.
func typed(types ...ir.Type) []*ir.Value {
	values := make([]*ir.Value, len(types))
	for i, t := range types {
		values[i] = ir.Zero(t)
	}
	return values
}

func blockCount(s *ir.Stmt) int {
	if s.Flags&ir.Prefix != 0 && len(s.Blocks) == 4 { // with its terms
		return 4
	}
	switch s.Op {
	case ir.Loop, ir.Try, ir.Launch:
		return 1
	case ir.If, ir.While:
		return 2
	case ir.Screma, ir.SegOp:
		return 3
	}
	return 0
}

func typeOf(v *ir.Value) string {
	if v.Array != nil {
		return "a version of " + v.Array.Name
	}
	return v.Type.String()
}

// match requires got to have the types, and the arrays, of want.
func (c *checker) match(what string, got, want []*ir.Value) {
	if len(got) != len(want) {
		c.fail("want %d %ss, have %d", len(want), what, len(got))
	}
	for i, v := range got {
		if v.Type != want[i].Type || v.Array != want[i].Array {
			c.fail("%s %d is %s, want %s", what, i, typeOf(v), typeOf(want[i]))
		}
	}
}

func (c *checker) signature(args, results []*ir.Value) {
	c.match("argument", c.stmt.Args, args)
	c.match("result", c.stmt.Results, results)
}

// operand returns the ith argument, whose type must be in the class.
func (c *checker) operand(i int, allowed class) *ir.Value {
	c.require(i < len(c.stmt.Args), "too few arguments")
	v := c.stmt.Args[i]
	if !allowed.has(v.Type) {
		c.fail("argument %d cannot be %s", i, typeOf(v))
	}
	return v
}

func (c *checker) types(s *ir.Stmt) {
	if want, ok := fixed[s.Op]; ok {
		c.signature(want.args, want.results)
		return
	}
	if want, ok := uniform[s.Op]; ok {
		x := c.operand(0, want.operands)
		result := x
		if s.Op.IsComparison() {
			result = ir.True
		}
		c.signature([]*ir.Value{x, x, x}[:want.arity], []*ir.Value{result})
		return
	}
	switch s.Op {
	case ir.Shl, ir.Shr:
		t := c.operand(0, integers).Type
		c.signature(typed(t, ir.U64), typed(t))
	case ir.Select:
		t := c.operand(1, storable|1<<ir.Extent).Type
		c.signature(typed(ir.Bool, t, t), typed(t))
	case ir.Check:
		t := c.operand(1, storable).Type
		c.signature(typed(ir.Bool, t), typed(t))
	case ir.Convert, ir.Bitcast:
		c.conversion(s)
	case ir.Alloc:
		c.signature(typed(ir.I64, ir.Ptr)[:min(max(len(s.Args), 1), 2)], typed(ir.Ptr))
	case ir.Lib:
		c.lib(s)
	case ir.Load, ir.Store:
		c.access(s)
	case ir.If:
		c.match("argument", s.Args, typed(ir.Bool))
		for _, arm := range s.Blocks {
			c.shape("arm", arm, nil, s.Results)
		}
	case ir.Loop, ir.While, ir.Screma, ir.SegOp:
		c.loop(s)
	case ir.Call:
		c.signature(s.Callee.Body.Params, s.Callee.Body.Yield)
	case ir.Try:
		c.require(s.Callee.Kind == ir.Region && len(s.Args) == len(ir.Scalars(s.Callee.Body.Params)), "it must call a region")
		c.shape("fallback", s.Blocks[0], nil, s.Results)
	case ir.Launch:
		c.match("argument", s.Args, typed(ir.I64, ir.I64))
		c.shape("kernel", s.Blocks[0], nil, s.Results)
		c.require(len(ir.Scalars(s.Results)) == 0, "it may yield only arrays")
	default:
		c.fail("unknown operation")
	}
}

func (c *checker) conversion(s *ir.Stmt) {
	from := c.operand(0, numbers).Type
	c.require(len(s.Args) == 1 && len(s.Results) == 1, "want one argument and one result")
	to := s.Result().Type
	if !numbers.has(to) || s.Op == ir.Bitcast && (to.Size() != from.Size() || to.IsFloat() == from.IsFloat()) {
		c.fail("%s cannot become %s", from, to)
	}
}

func (c *checker) lib(s *ir.Stmt) {
	c.require(strings.Contains(s.Text, "."), "it names no function")
	x := c.operand(0, numbers)
	c.require(len(s.Args) <= 2, "too many arguments")
	result := x.Type
	if result.IsInteger() {
		result = ir.I64
	}
	c.signature([]*ir.Value{x, x}[:len(s.Args)], typed(result))
}

func (c *checker) access(s *ir.Stmt) {
	array := c.operand(0, 1<<ir.Version).Array
	args := append(s.Args[:1:1], typed(ir.Ptr, ir.I64, array.Elem)...)
	if s.Op == ir.Load {
		c.signature(args[:3], args[3:])
		return
	}
	c.require(!array.Header, "a header cannot be written")
	c.signature(args, args[:1])
}

func (c *checker) shape(what string, b *ir.Block, params, yield []*ir.Value) {
	c.match(what+" parameter", b.Params, params)
	c.match(what+" yield", b.Yield, yield)
}

func (c *checker) loop(s *ir.Stmt) {
	carried := s.Results
	nexts := append(typed(ir.Bool), carried...)
	if s.Op == ir.While {
		c.match("argument", s.Args, carried)
		c.shape("body", s.Body(), carried, nexts)
		c.shape("test", s.Test(), carried, typed(ir.Bool))
		return
	}
	c.match("argument", s.Args, append(typed(ir.I64, ir.I64), carried...))
	c.shape("body", s.Body(), append(typed(ir.I64), carried...), nexts)
	if s.Op != ir.Loop {
		accumulators := ir.Scalars(carried)
		c.require(s.Again() == ir.True, "its body must always go on")
		c.shape("neutral", s.Neutral(), nil, accumulators)
		c.shape("combine", s.Combine(), append(ir.Scalars(carried), accumulators...), accumulators)
		if len(s.Blocks) > 3 {
			c.shape("terms", s.Terms(), s.Body().Params, accumulators)
		}
	}
}
