package irtext

import (
	"strings"

	"github.com/futgen/futgen/ir"
)

// This file holds what the printer may leave out because the parser can work it out, and the words that both use.

var (
	stageNames = []string{ir.SOACS: "soacs", ir.Seq: "seq", ir.MC: "mc", ir.GPU: "gpu"}
	kindNames  = []string{ir.Plain: "func", ir.Region: "region", ir.Kernel: "kernel", ir.Operator: "operator"}
	flagNames  = []string{"exact", "fuse", "sequential", "independent", "lanes", "associative", "commutative", "ordered", "prefix", "nest", "scatter", "cursor", "uninit", "pooled", "border", "rare", "placed", "grid", "fastest", "strips", "team", "tiled", "wide", "replayed", "stream", "biased", "vouched"} // by bit
)

// blockLabels returns the word before each block of op.
func blockLabels(op ir.Op) []string {
	switch op {
	case ir.If:
		return []string{"", "else"}
	case ir.Loop, ir.Try, ir.Launch:
		return []string{""}
	case ir.While:
		return []string{"", "test"}
	case ir.Screma, ir.SegOp:
		return []string{"", "neutral", "combine", "terms"}
	}
	return nil
}

// demandedType is the type that s demands of a number as its ith argument, or zero. Arguments may still be nil.
func demandedType(s *ir.Stmt, i int) ir.Type {
	peers := s.Args
	switch {
	case s.Op == ir.Shl || s.Op == ir.Shr:
		if i == 1 {
			return ir.U64
		}
		return 0
	case s.Op == ir.Store && i == 3 && s.Args[0] != nil && s.Args[0].Array != nil:
		return s.Args[0].Array.Elem
	case s.Op == ir.Select:
		peers = peers[1:]
	case !s.Op.IsScalar():
		return 0
	}
	for _, v := range peers {
		if v != nil && !v.IsConst() {
			return v.Type
		}
	}
	return 0
}

// impliedResults returns values with the types that the results of s must have, or nil if they are not implied.
func impliedResults(s *ir.Stmt) []*ir.Value {
	from := func(first, count int) []*ir.Value {
		if count < 0 || first+count > len(s.Args) {
			return nil
		}
		return s.Args[first : first+count]
	}
	only := func(t ir.Type) []*ir.Value { return []*ir.Value{{Type: t}} }
	switch op := s.Op; {
	case op.IsComparison(), op == ir.Disjoint, op == ir.Distinct:
		return only(ir.Bool)
	case op == ir.Span, op == ir.Rows:
		return only(ir.Extent)
	case op == ir.Worker:
		return only(ir.I64)
	case op == ir.Alloc:
		return only(ir.Ptr)
	case op == ir.Lib && strings.HasPrefix(s.Text, "bits."):
		return only(ir.I64)
	case op == ir.Load && len(s.Args) > 0 && s.Args[0].Array != nil:
		return only(s.Args[0].Array.Elem)
	case op == ir.Select, op == ir.Check:
		return from(1, 1)
	case op == ir.Convert, op == ir.Bitcast, op == ir.Assume, op.IsTransactional():
		return nil
	case (op == ir.If || op == ir.Try || op == ir.Launch) && len(s.Blocks) > 0:
		return s.Blocks[0].Yield
	case op == ir.Call && s.Callee != nil:
		return s.Callee.Body.Yield
	case op == ir.While:
		return s.Args
	case op.IsCounted():
		return from(2, len(s.Args)-2)
	}
	return from(0, 1)
}

// impliedParams is like impliedResults, for the parameters of the kth block of s.
func impliedParams(s *ir.Stmt, k int) []*ir.Value {
	carried := impliedResults(s)
	switch {
	case s.Op == ir.While:
		return carried
	case s.Op.IsCounted() && k == 0:
		return append([]*ir.Value{{Type: ir.I64}}, carried...)
	case s.Op.IsCounted() && k == 2:
		return append(ir.Scalars(carried), ir.Scalars(carried)...)
	}
	return nil
}
