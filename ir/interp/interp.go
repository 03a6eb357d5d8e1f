// Package interp runs the IR, at any stage, so that a test can compare a function before and after a pass.
//
// A value is a uint64: the bits of a scalar in the form of [ir.Type.Wrap], a pointer from [Machine.Alloc], or
// anything at all for a version of an array, since every store is in place.
package interp

import (
	"fmt"

	"github.com/futgen/futgen/ir"
)

// A Machine holds the memory on which functions run. The zero Machine is ready to use.
type Machine struct {
	// Groups, if positive, deals the iterations of each Screma in turn into that many groups. It then runs the groups,
	// and the iterations of each SegOp, from last to first. That exposes iterations that are not independent, and
	// a wrong neutral value or combination.
	Groups int
	// MaxIterations, if positive, bounds the iterations of all loops in one run.
	MaxIterations int
	// Allocations counts the blocks that functions have allocated, but for those that are pooled or used again.
	Allocations int

	blocks     [][]byte
	extents    []extent
	iterations int
}

// A Stop is the error of a run that did not reach its end.
type Stop struct {
	Kind StopKind
	Pos  ir.Pos
	Text string
}

// A StopKind says why a run stopped.
type StopKind uint8

// The kinds of stop.
const (
	GuardFailed StopKind = iota + 1 // an Assume did not hold
	Panicked                        // a Check did not hold
	Faulted                         // the IR is wrong: it left its memory, or divided by zero
	TooLong                         // it exceeded MaxIterations, or asked for too large a block
)

func (s *Stop) Error() string {
	kind := [...]string{GuardFailed: "guard failed", Panicked: "panic", Faulted: "fault", TooLong: "stopped"}[s.Kind]
	return fmt.Sprintf("%s: %s: %s", s.Pos, kind, s.Text)
}

func stop(kind StopKind, s *ir.Stmt, format string, args ...any) {
	panic(&Stop{kind, s.Pos, fmt.Sprintf(format, args...)})
}

// Run calls f, which must be valid, with one argument per parameter. It returns what f yields, or a [*Stop].
func (m *Machine) Run(f *ir.Func, args ...uint64) (results []uint64, err error) {
	if len(args) != len(f.Body.Params) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", f.Name, len(f.Body.Params), len(args))
	}
	m.iterations = 0
	if stopped := catch(func() { results = (&run{m, map[*ir.Value]uint64{}}).block(f.Body, args) }); stopped != nil {
		return nil, stopped
	}
	return results, nil
}

// catch returns what stops f, if anything does.
func catch(f func()) (stopped *Stop) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Stop:
			stopped = r
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

// A run needs only one environment, since each value is defined once and calls form no cycle.
type run struct {
	*Machine
	env map[*ir.Value]uint64
}

func (r *run) value(v *ir.Value) uint64 {
	if v.IsConst() {
		return v.Bits()
	}
	return r.env[v]
}

func (r *run) values(values []*ir.Value) []uint64 {
	bits := make([]uint64, len(values))
	for i, v := range values {
		bits[i] = r.value(v)
	}
	return bits
}

func (r *run) bind(values []*ir.Value, bits []uint64) {
	for i, v := range values {
		if v.Type.Size() > 0 {
			r.env[v] = v.Type.Wrap(bits[i])
		} else {
			r.env[v] = bits[i]
		}
	}
}

func (r *run) block(b *ir.Block, args []uint64) []uint64 {
	r.bind(b.Params, args)
	for _, s := range b.Stmts {
		r.stmt(s)
	}
	for _, s := range b.Stmts {
		if s.Op == ir.Alloc && s.Flags&ir.Pooled != 0 {
			r.free(r.value(s.Result()))
		}
	}
	return r.values(b.Yield)
}

func (r *run) stmt(s *ir.Stmt) {
	switch s.Op {
	case ir.Assume:
		if r.value(s.Args[0]) == 0 {
			stop(GuardFailed, s, "%s", s.Need.Text)
		}
	case ir.If:
		r.bind(s.Results, r.block(s.Blocks[1-r.value(s.Args[0])], nil))
	case ir.Loop, ir.While, ir.Screma, ir.SegOp:
		r.bind(s.Results, r.loop(s))
	case ir.Call:
		r.bind(s.Results, r.block(s.Callee.Body, r.values(s.Args)))
	case ir.Try:
		r.try(s)
	case ir.Launch:
		r.bind(s.Results, r.block(s.Blocks[0], nil))
	case ir.Begin, ir.MirrorRows, ir.Start, ir.Trim, ir.Commit: // the machine has one memory, which stands for the device's too
	default:
		var args [6]uint64
		for i, v := range s.Args {
			args[i] = r.value(v)
		}
		r.env[s.Result()] = r.simple(s, args)
	}
}

// try runs another program's region, or the fallback if the guard of that fails.
func (r *run) try(s *ir.Stmt) {
	scalars, args := r.values(s.Args), make([]uint64, len(s.Callee.Body.Params))
	for k, param := range s.Callee.Body.Params {
		if param.Type != ir.Version {
			args[k], scalars = scalars[0], scalars[1:]
		}
	}
	err := catch(func() {
		r.block(s.Callee.Body, args)
		r.bind(ir.Scalars(s.Results), r.values(ir.Scalars(s.Callee.Body.Yield)))
	})
	switch {
	case err == nil:
	case err.Kind == GuardFailed:
		r.bind(s.Results, r.block(s.Blocks[0], nil))
	default:
		panic(err)
	}
}

// simple runs a statement that has one result and no block.
func (r *run) simple(s *ir.Stmt, args [6]uint64) uint64 {
	x, y, z := args[0], args[1], args[2]
	switch s.Op {
	case ir.Lib:
		return lib(s, x, y)
	case ir.Window, ir.Mirror, ir.Export:
		return x
	case ir.Worker: // iterations run one at a time
		return 0
	case ir.Alloc:
		return r.allocate(s, int64(x), y)
	case ir.Offset:
		return r.offset(s, x, int64(y), int64(z), args[3])
	case ir.Load:
		return decode(s.Result().Type, r.element(s, y, int64(z)))
	case ir.Store:
		encode(r.element(s, y, int64(z)), args[3])
		return x
	case ir.Check:
		if x == 0 {
			stop(Panicked, s, "%s", s.Text)
		}
		return y
	case ir.Span:
		return r.intern(extent{{x + y, x + z}})
	case ir.Rows:
		return r.intern(r.rows(s, x, int64(y), int64(z), int64(args[3]), int64(args[4]), args[5]))
	case ir.Disjoint:
		return truth(r.extents[x].disjoint(r.extents[y]))
	case ir.Distinct:
		return truth(r.extents[x].distinct())
	case ir.Grain:
		// Any grain is allowed. This one gives several blocks, the last often short, even in a small test.
		return uint64(max(int64(x), 0)/3 + 1)
	}
	bits, ok := ir.EvalBits(s.Op, s.Result().Type, s.Args[0].Type, x, y, z)
	switch {
	case ok:
		return bits
	case s.Op != ir.Convert:
		stop(Faulted, s, "%s by zero", s.Op)
	}
	return convertOnHost(s.Result().Type, s.Args[0].Type.FloatOf(x))
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// convertOnHost converts a float that is out of range, as the source does on this machine.
func convertOnHost(t ir.Type, x float64) uint64 {
	return [...]uint64{
		ir.I8: uint64(int8(x)), ir.I16: uint64(int16(x)), ir.I32: uint64(int32(x)), ir.I64: uint64(int64(x)),
		ir.U8: uint64(uint8(x)), ir.U16: uint64(uint16(x)), ir.U32: uint64(uint32(x)), ir.U64: uint64(x),
	}[t]
}
