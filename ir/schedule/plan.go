package schedule

import "fmt"

// Options steer the scheduler. PPCG sets both, for a GPU; a CPU wants outer loops shared, and never sets the second.
type Options struct {
	// OuterCoincidence keeps a band only if it has a parallel loop. Otherwise the next loop of the source stays as it
	// is, and the search goes on inside it. Without this, a stencil's time loop joins its space loops in a skewed band.
	OuterCoincidence bool
	// MaximizeBandDepth distributes statements completely, rather than let them share only their outer parallel loops.
	MaximizeBandDepth bool
}

// Each question to package affine has its own budget; these bound the number of questions.
const (
	maxStatements  = 48
	maxAccesses    = 400
	maxConflicts   = 2000
	maxDependences = 1500
)

// A Plan is a Scop with a new order.
type Plan struct {
	Tree Tree

	scop        *Scop // with its private arrays expanded
	privates    []private
	dependences []Dependence
	root        graph
}

// New schedules s, which it does not change. In an innermost band, the last member has the best strides.
func New(s *Scop, options Options) (*Plan, error) {
	accesses := 0
	for _, statement := range s.Statements {
		accesses += len(statement.Accesses)
	}
	if len(s.Statements) > maxStatements || accesses > maxAccesses || s.conflicts() > maxConflicts {
		return nil, fmt.Errorf("%w: they have %d statements with %d accesses", ErrTooHard, len(s.Statements), accesses)
	}
	p := &Plan{}
	if p.privatise(s); len(p.dependences) > maxDependences {
		return nil, fmt.Errorf("%w: they have %d dependences", ErrTooHard, len(p.dependences))
	}
	var err error
	if p.root, err = newGraph(p.scop, p.dependences); err != nil {
		return nil, err
	}
	p.Tree = options.schedule(p.root)
	return p, nil
}

// Code verifies that p.Tree respects every dependence, and returns loops that run the instances in its order.
// Innermost loops are split until they have no conditions, as far as a budget allows.
func (p *Plan) Code() (Code, error) {
	if err := p.scop.verify(p.Tree, p.dependences); err != nil {
		return nil, err
	}
	outline, parts := p.outline()
	s := scanner{Scop: p.scop}
	code := s.node(outline, parts, p.scop.Context)
	if s.failed {
		return nil, ErrTooHard
	}
	return code, nil
}
