package lanes

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// Costs are nanoseconds of throughput on a recent core, with the data in cache. Wherever a product of them is added
// to something it is first converted, lest a host that fuses multiply-adds generate different code.
const (
	simple      = 0.12 // one ordinary instruction, scalar or vector
	access      = 0.2  // a scalar load or store, or one of a whole register
	loopStep    = 0.25 // counting and branching
	branch      = 0.5  // a branch, with its share of mispredictions
	floatDelay  = 0.8  // the latency of a float addition or multiplication
	divideFloat = 1.2  // a division or square root, scalar or vector
	divideInt   = 3
	chains      = 4 // the vectors that a kernel with little else in its registers keeps in flight
	vectorBytes = 32
	packedStore = 1.5 // a register's active lanes, gathered at its start and stored under a mask
	prohibitive = 1e12

	// For each lane:
	stridedLoad  = 0.13
	stridedStore = 0.22
	spaced       = 0.4 // at a stride that is known only at run time, and may well leave the cache line
	laneByLane   = 1.1 // an access at an address of its own, which must first leave its vector
)

// Trips is the number of iterations that a loop is assumed to run.
func Trips(loop *ir.Stmt) float64 {
	if loop.Op.IsCounted() && loop.Lo().IsConst() && loop.Hi().IsConst() {
		return max(0, float64(loop.Hi().Int())-float64(loop.Lo().Int()))
	}
	return 64
}

// Cost estimates the nanoseconds that one iteration of screma takes as plain Go, and as one lane of a kernel.
func Cost(screma *ir.Stmt) (scalar, vector float64) {
	sh := Analyze(screma)
	if !sh.Scannable() {
		return scalarIteration(screma), prohibitive
	}
	vector = loopStep/sh.gang() + sh.blockCost(screma.Body())
	for _, scan := range sh.scans {
		vector += sh.scanCost(scan)
	}
	return scalarIteration(screma), vector
}

// BreakEven is the number of iterations from which a loop in line is slower than a call of its kernel.
func BreakEven(screma *ir.Stmt) int64 {
	const call, least, most = 4, vectorBytes / WordBytes, 32
	scalar, vector := Cost(screma)
	if scalar <= vector {
		return most
	}
	return int64(min(max(call/(scalar-vector), least), most)) &^ 3 // so that the model's last bits stay out of the output
}

// scanCost is one lane's share of keeping a running total, beyond its step.
func (sh *Shapes) scanCost(scan *Scan) float64 {
	switch t := scan.Param.Type; {
	case scan.Step == nil:
		return 0
	case scan.When != nil:
		return 3 * simple / sh.gang()
	default:
		return (float64(4*sh.registerCost(scan.Step)) + 6*simple) / sh.perRegister(t, t)
	}
}

// StmtCost estimates the nanoseconds that s takes as plain Go, without its blocks.
func StmtCost(s *ir.Stmt) float64 {
	switch s.Op {
	case ir.Window:
		return 0
	case ir.Check:
		return simple / 4 // it fuses with its comparison
	case ir.Mul:
		if y := s.Args[1]; y.Type == ir.I64 && y.IsConst() && y.Bits() <= 8 && bits.OnesCount64(y.Bits()) == 1 {
			return 0 // most often the scale of an address
		}
	case ir.Load, ir.Store:
		return access
	case ir.If:
		return branch
	case ir.Call:
		return 2
	case ir.Sqrt:
		return divideFloat
	case ir.Lib:
		if strings.HasPrefix(s.Text, "bits.") {
			return 1
		}
		return mathCostOf(s).scalar
	case ir.Div, ir.Rem:
		switch {
		case s.Result().Type.IsFloat():
			return divideFloat
		case s.Args[1].IsConst():
			return 4 * simple
		}
		return divideInt
	case ir.Min, ir.Max:
		if s.Result().Type.IsFloat() {
			return 5 * simple
		}
		return 2 * simple
	case ir.Convert:
		if s.Args[0].Type.IsFloat() || s.Result().Type.IsFloat() {
			return 3 * simple
		}
		return simple / 8 // most are part of a load or a store
	}
	return simple
}

func scalarIteration(loop *ir.Stmt) float64 {
	cost := loopStep + scalarBlock(loop.Body())
	if loop.Op == ir.While {
		cost += scalarBlock(loop.Test())
	}
	return max(cost, latency(loop))
}

func scalarBlock(b *ir.Block) (cost float64) {
	for _, s := range b.Stmts {
		cost += StmtCost(s)
		switch {
		case s.Op == ir.If:
			x, y := scalarBlock(s.Blocks[0]), scalarBlock(s.Blocks[1])
			cost += float64(0.75*max(x, y)) + float64(0.25*min(x, y))
		case s.Op.IsLoop():
			cost += float64(Trips(s) * scalarIteration(s))
		}
	}
	return cost
}

// latency is the length of the longest chain of float operations from one iteration of a loop to the next.
func latency(loop *ir.Stmt) (longest float64) {
	ready := map[*ir.Value]float64{}
	for _, v := range loop.Carried() {
		if v.Type.IsFloat() {
			ready[v] = 0
		}
	}
	for _, s := range loop.Body().Stmts {
		for _, v := range s.Args {
			if at, ok := ready[v]; ok && s.Op.IsScalar() {
				ready[s.Result()] = max(ready[s.Result()], at+max(floatDelay, StmtCost(s)))
			}
		}
	}
	for _, v := range loop.Nexts() {
		longest = max(longest, ready[v])
	}
	return longest
}

// blockCost is one lane's share of the cost of b.
func (sh *Shapes) blockCost(b *ir.Block) (cost float64) {
	for _, s := range b.Stmts {
		switch {
		case s.Op == ir.If:
			x, y := sh.blockCost(s.Blocks[0]), sh.blockCost(s.Blocks[1])
			if sh.Divergent(s) {
				cost += x + y + float64(len(s.Results))*simple/sh.gang()
			} else {
				cost += max(x, y)
			}
			cost += branch / sh.gang()
		case s.Op.IsLoop():
			cost += float64(Trips(s) * sh.iterationCost(s))
		case s.Op == ir.Load || s.Op == ir.Store:
			cost += sh.accessCost(s)
		case s.Op == ir.Check || s.Op == ir.Window:
			cost += StmtCost(s)
		case !s.Op.IsScalar():
			cost += StmtCost(s) + laneByLane
		case sh.Of(s.Result()).Kind != Varying || sh.keepsCount(s):
			cost += StmtCost(s) / sh.gang()
		default:
			cost += sh.registerCost(s) / sh.perRegister(s.Args[0].Type, s.Result().Type)
		}
	}
	return cost
}

// keepsCount reports whether s only serves a count, or computes a position from one. That is done in scalars.
func (sh *Shapes) keepsCount(s *ir.Stmt) bool {
	return slices.ContainsFunc(sh.scans, func(scan *Scan) bool {
		return scan.When != nil && (scan.Delta.Def == s || slices.Contains(s.Args, scan.Param))
	})
}

func (sh *Shapes) iterationCost(loop *ir.Stmt) float64 {
	cost := loopStep/sh.gang() + sh.blockCost(loop.Body())
	if loop.Op == ir.While {
		cost += sh.blockCost(loop.Test())
	}
	cost = max(cost, latency(loop)/(sh.gang()*chains))
	if sh.Divergent(loop) {
		// Masks need upkeep, and lanes that have left idle until the last one does.
		return 1.5 * (cost + 4*simple/sh.gang())
	}
	return cost
}

// gang is the number of lanes that share the cost of a uniform statement.
func (sh *Shapes) gang() float64 { return vectorBytes / float64(sh.laneBytes) }

// perRegister is the number of lanes that a register holds of the wider of two types.
func (sh *Shapes) perRegister(a, b ir.Type) float64 {
	if a.Size() == 8 || b.Size() == 8 {
		return vectorBytes / 8
	}
	return sh.gang()
}

func (sh *Shapes) accessCost(s *ir.Stmt) float64 {
	if w := sh.Word(s); w != nil {
		return sh.accessCostAs(ir.U32, s)/float64(len(w.Loads)) + 2*simple/sh.gang()
	}
	return sh.accessCostAs(s.Args[0].Array.Elem, s)
}

// accessCostAs is the cost of an access at the address of s, to elements of a given type.
func (sh *Shapes) accessCostAs(elem ir.Type, s *ir.Stmt) float64 {
	size, address := int64(elem.Size()), sh.Address(s)
	switch c := sh.Compaction(s); {
	case sh.Run(s) != nil && sh.Run(s).Woven && size < WordBytes:
		return (access/2 + 2*simple) / sh.gang()
	case sh.Run(s) != nil && sh.Run(s).Woven:
		return (access + float64(2*simple*float64(len(sh.Run(s).Stores)))) / sh.perRegister(elem, elem)
	case sh.Run(s) != nil:
		return access * float64(size) / vectorBytes
	case c != nil && c.Stride == size && size >= 4:
		return packedStore / sh.perRegister(elem, elem)
	case c != nil:
		return 2 * stridedStore
	case address.Kind == Uniform:
		return access / sh.gang()
	case address.Stride == size:
		return access / sh.perRegister(elem, elem)
	case address.Stride == -size:
		return (access + simple) / sh.perRegister(elem, elem)
	case s.Op == ir.Load && SharesPieces(size, address.Stride):
		return stridedLoad / 2
	case address.Stride != 0 && s.Op == ir.Load:
		return stridedLoad
	case address.Stride != 0:
		return stridedStore
	case address.Kind == Linear:
		return spaced
	case sh.Plateau(s) != nil:
		return stridedLoad
	}
	return laneByLane
}

// SharesPieces reports whether four narrow elements at a stride lie within 16 bytes, and so can be loaded at once.
func SharesPieces(size, stride int64) bool {
	return size < WordBytes && stride > size && 3*stride+size <= 16
}

// registerCost is the cost of a scalar operation on a whole register of lanes.
func (sh *Shapes) registerCost(s *ir.Stmt) float64 {
	from, t := s.Args[0].Type, s.Result().Type
	wide := t.IsInteger() && t.Size() == 8
	switch s.Op {
	case ir.Lib:
		return mathCostOf(s).vector
	case ir.Sqrt:
		return divideFloat
	case ir.Div, ir.Rem:
		switch y := s.Args[1]; {
		case t.IsFloat():
			return divideFloat
		case y.IsConst() && bits.OnesCount64(y.Bits()) == 1:
			return 5 * simple
		case y.IsConst() && wide:
			return 20 * simple
		case y.IsConst():
			return 8 * simple
		case wide:
			return 4 * (divideInt + laneByLane)
		}
		return 2*divideFloat + 10*simple
	case ir.Mul:
		if y := s.Args[1]; wide && !(y.IsConst() && bits.OnesCount64(y.Bits()) == 1) {
			return 6 * simple
		}
	case ir.Min, ir.Max:
		if wide || t.IsFloat() {
			return 3 * simple
		}
	case ir.Shr:
		if t == ir.I64 {
			return 3 * simple
		}
	case ir.Convert:
		if t.IsFloat() && from.IsInteger() && from.Size() == 8 || wide && from.IsFloat() {
			return 8 * simple
		}
	}
	if t.IsInteger() && t.Size() < sh.laneBytes {
		return 2 * simple // it is computed in wider lanes, and wrapped
	}
	return simple
}
