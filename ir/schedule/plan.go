package schedule

// Options steer the scheduler. PPCG sets both.
type Options struct {
	// OuterCoincidence keeps a band only if it has a parallel loop. Otherwise the next loop of the source stays as it
	// is, and the search goes on inside it. Without this, a stencil's time loop joins its space loops in a skewed band.
	OuterCoincidence bool
	// MaximizeBandDepth distributes statements completely, rather than let them share only their outer parallel loops.
	MaximizeBandDepth bool
}

// A Plan is a Scop with a new order.
type Plan struct {
	Tree Tree
}

// New schedules s, which it does not change. In an innermost band, the last member has the best strides.
func New(s *Scop, options Options) (*Plan, error) { return nil, ErrTooHard }

// Tile turns b, a band of p.Tree, into loops over tiles, coincident ones first, and returns it. There is one size for
// each member; a member whose size is below 2 gets no tile loop. The loops within a tile become b.Child: they are
// distributed over the statements as far out as dependences allow, and join the bands below where they can. Those
// bands may be tiled in turn.
func (p *Plan) Tile(b *Band, sizes []int64) *Band { return b }

// Wavefront makes the first loop of b run over the sum of its first n members, so that the next n-1 are parallel.
func (b *Band) Wavefront(n int) { b.Wave = n }

// Code verifies that p.Tree respects every dependence, and returns loops that run the instances in its order.
func (p *Plan) Code() (Code, error) { return nil, ErrTooHard }

// String returns the tree, one node to a line.
func (p *Plan) String() string { return "" }

// Format returns code in the manner of Go, with the names of s.
func (s *Scop) Format(code Code) string { return "" }
