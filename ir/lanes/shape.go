// Package lanes says how a Screma would behave if consecutive iterations ran side by side, as the lanes of a vector:
// which values differ between lanes, where lanes part ways, and what it would cost.
//
// A lane is active at a statement when its iteration would run that statement. A shape describes active lanes only.
// So the counter of a loop that lanes leave at different times is uniform inside the loop, and varying after it.
package lanes

import "github.com/futgen/futgen/ir"

// A Kind says how a value differs between lanes. Each kind is a special case of the next.
type Kind uint8

// The kinds of value.
const (
	Uniform Kind = iota // the same in every lane
	Linear              // an integer of 32 or 64 bits that grows by one stride from lane to lane, wrapping in its type
	Varying             // anything
)

// A Shape is what is known of a value across lanes.
type Shape struct {
	Kind   Kind
	Stride int64 // of a Linear value, or zero when the stride is known only at run time
}

var varying = Shape{Kind: Varying}

// Shapes holds the shapes of the values in one Screma.
type Shapes struct {
	of        map[*ir.Value]Shape
	divergent map[*ir.Stmt]bool

	scans       []*Scan
	unscannable bool
	compactions map[*ir.Stmt]*Compaction
	runs        map[*ir.Stmt]*Run
	words       map[*ir.Stmt]*Word
	laneBytes   int
}

// Analyze finds the shapes of the values in screma. Those defined outside it are uniform.
func Analyze(screma *ir.Stmt) *Shapes {
	sh := &Shapes{
		of: map[*ir.Value]Shape{}, divergent: map[*ir.Stmt]bool{},
		compactions: map[*ir.Stmt]*Compaction{}, runs: map[*ir.Stmt]*Run{}, words: map[*ir.Stmt]*Word{},
	}
	sh.set(screma.Index(), Shape{Linear, 1})
	for _, v := range screma.Carried() {
		sh.set(v, varying)
	}
	sh.block(screma.Body())
	if screma.Op != ir.Loop {
		for _, v := range screma.Combine().Params {
			sh.set(v, varying)
		}
		sh.block(screma.Combine())
	}
	sh.findScans(screma)
	sh.findRuns(screma.Body())
	sh.findWords(screma.Body())
	sh.laneBytes = sh.findLaneBytes(screma)
	return sh
}

// Of returns the shape of v. Array versions count as uniform.
func (sh *Shapes) Of(v *ir.Value) Shape { return sh.of[v] }

// Uniform reports whether each of the values is the same in every lane.
func (sh *Shapes) Uniform(values ...*ir.Value) bool {
	for _, v := range values {
		if sh.of[v].Kind != Uniform {
			return false
		}
	}
	return true
}

// Divergent reports whether lanes may take different arms of an If, or leave a loop at different times.
func (sh *Shapes) Divergent(s *ir.Stmt) bool { return sh.divergent[s] }

// Address returns the shape of the address, in bytes, that a Load or Store accesses.
func (sh *Shapes) Address(s *ir.Stmt) Shape {
	if !sh.Uniform(s.Args[1]) {
		return varying
	}
	return sh.of[s.Args[2]]
}

func (sh *Shapes) set(v *ir.Value, shape Shape) {
	if v.Type != ir.Version {
		sh.of[v] = shape
	}
}

func (sh *Shapes) block(b *ir.Block) {
	for _, s := range b.Stmts {
		switch {
		case s.Op == ir.If:
			sh.branch(s)
		case s.Op.IsLoop():
			sh.loop(s)
		default:
			for _, v := range s.Results {
				sh.set(v, sh.result(s))
			}
		}
	}
}

// join is the shape of a value that is one of two, by a choice that all lanes make alike.
func join(a, b Shape) Shape {
	if a == b && (a.Kind != Linear || a.Stride != 0) {
		return a
	}
	return varying
}

func (sh *Shapes) branch(s *ir.Stmt) {
	sh.block(s.Blocks[0])
	sh.block(s.Blocks[1])
	sh.divergent[s] = !sh.Uniform(s.Args[0])
	for k, v := range s.Results {
		x, y := s.Blocks[0].Yield[k], s.Blocks[1].Yield[k]
		if sh.divergent[s] {
			sh.set(v, varying)
		} else {
			sh.set(v, join(sh.of[x], sh.of[y]))
		}
	}
}

// loop assumes that each carried value keeps the shape of its init, and retries with those that do not as varying.
func (sh *Shapes) loop(s *ir.Stmt) {
	if s.Op.IsCounted() {
		sh.set(s.Index(), sh.of[s.Lo()])
	}
	for k, v := range s.Carried() {
		init := sh.of[s.Inits()[k]]
		sh.set(v, join(init, init))
	}
	for changed := true; changed; {
		if s.Op == ir.While {
			for k, v := range s.Test().Params {
				sh.set(v, sh.of[s.Carried()[k]])
			}
			sh.block(s.Test())
		}
		sh.block(s.Body())
		changed = false
		for k, v := range s.Carried() {
			if shape := join(sh.of[v], sh.of[s.Nexts()[k]]); shape != sh.of[v] && v.Type != ir.Version {
				sh.of[v], changed = shape, true
			}
		}
	}
	if s.Op == ir.While {
		sh.divergent[s] = !sh.Uniform(s.Again(), s.Test().Yield[0])
	} else {
		sh.divergent[s] = !sh.Uniform(s.Again(), s.Lo(), s.Hi())
	}
	for k, v := range s.Results {
		if sh.divergent[s] {
			sh.set(v, varying)
		} else {
			sh.set(v, sh.of[s.Carried()[k]])
		}
	}
}

// result is the shape of what a statement without blocks defines.
func (sh *Shapes) result(s *ir.Stmt) Shape {
	switch {
	case s.Op == ir.Check:
		return sh.of[s.Args[1]]
	case s.Op == ir.Window:
		return sh.of[s.Args[0]]
	case sh.Uniform(s.Args...):
		return Shape{}
	case !s.Op.IsScalar() || !s.Result().Type.IsInteger() || s.Result().Type.Size() < 4:
		return varying
	}
	for _, v := range s.Args {
		if sh.of[v].Kind == Varying {
			return varying
		}
	}
	return sh.linear(s)
}

// linear is the shape of an integer operation on linear and uniform values.
func (sh *Shapes) linear(s *ir.Stmt) Shape {
	t := s.Result().Type
	x, y := s.Args[0], s.Args[len(s.Args)-1]
	if s.Op == ir.Mul && sh.Uniform(x) {
		x, y = y, x
	}
	a, b := sh.of[x], sh.of[y]
	var stride int64
	switch {
	case s.Op == ir.Add:
		stride = a.Stride + b.Stride
	case s.Op == ir.Sub:
		stride = a.Stride - b.Stride
	case s.Op == ir.Neg:
		stride = -a.Stride
	case s.Op == ir.Convert && t.Size() <= x.Type.Size():
		stride = a.Stride
	case s.Op == ir.Mul && y.IsConst():
		stride = a.Stride * y.Int()
	case s.Op == ir.Mul && b.Kind == Uniform:
		return Shape{Kind: Linear}
	case s.Op == ir.Shl && y.IsConst() && y.Bits() < uint64(t.Bits()):
		stride = a.Stride << y.Bits()
	default:
		return varying
	}
	if unknown := (Shape{Kind: Linear}); a == unknown || b == unknown {
		return unknown
	}
	if t.Size() == 4 {
		stride = int64(int32(stride))
	}
	return Shape{Linear, stride}
}
