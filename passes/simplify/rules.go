package simplify

import "github.com/futgen/futgen/ir"

// A rule returns a simpler value that equals v, or nil. It may emit statements, but only if it then fires.
type rule func(r *rewriter, v *ir.Value) *ir.Value

// A ruleTable gives the rules for each operation, in the order in which they are tried.
type ruleTable map[ir.Op][]rule

var rules = ruleTable{
	ir.Add: {fold, constantRight, identityOperand, gatherConstants, addToDifference},
	ir.Sub: {fold, identityOperand, subConstant, subFromZero, subCommonTerm},
	ir.Mul: {fold, constantRight, identityOperand, absorbingOperand, gatherConstants, distribute},
	ir.Div: {fold, identityOperand, divByPowerOfTwo},
	ir.Rem: {fold, remByOne},
	ir.Neg: {fold, involution},
	ir.Min: {fold, constantRight, idempotent, gatherConstants},
	ir.Max: {fold, constantRight, idempotent, gatherConstants},

	ir.And: {fold, constantRight, identityOperand, absorbingOperand, idempotent, gatherConstants, complement, absorb},
	ir.Or:  {fold, constantRight, identityOperand, absorbingOperand, idempotent, gatherConstants, complement, absorb},
	ir.Xor: {fold, constantRight, identityOperand, gatherConstants, xorSelf},
	ir.Not: {fold, involution, notComparison},
	ir.Shl: {fold, identityOperand},
	ir.Shr: {fold, identityOperand},

	ir.Eq: {fold, constantRight, compareAllocated, compareSelf, compareBool, compareRanges, narrowComparison},
	ir.Ne: {fold, constantRight, compareAllocated, compareSelf, compareBool, compareRanges, narrowComparison},
	ir.Lt: {fold, compareSelf, compareRanges, narrowComparison},
	ir.Le: {fold, compareSelf, compareRanges, narrowComparison},

	ir.Select:  {selectConstant, selectAlike, selectNot, selectNested, selectTwice, selectBool, selectMinMax},
	ir.Convert: {fold, convertToSame, convertChain, narrowExact, narrowRounded},
	ir.Bitcast: {fold, involution},

	ir.Window: {windowNotNil},

	ir.Abs:       {fold},
	ir.Sqrt:      {fold},
	ir.Floor:     {fold},
	ir.Ceil:      {fold},
	ir.Trunc:     {fold},
	ir.RoundEven: {fold},
	ir.FMA:       {fold},
}

// when returns v if ok, and otherwise nil.
func when(ok bool, v *ir.Value) *ir.Value {
	if !ok {
		return nil
	}
	return v
}
