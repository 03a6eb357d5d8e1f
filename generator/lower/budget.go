package lower

import "github.com/futgen/futgen/ir"

// Calls within calls could make the expressions that are lowered for a region exponential in the size of its source.
const (
	maxSteps = 100_000 // for one region

	// An entry may spend maxSpent steps on top of freeSteps for each region.
	freeSteps = 3_000
	maxSpent  = 500_000
)

// A Budget counts the steps that the regions of one entry have taken.
type Budget struct{ spent int }

// step counts one expression or statement, and abandons the region if that is too many.
func (u *unit) step() {
	u.steps++
	budget := u.user.Budget
	if u.steps > freeSteps && budget != nil {
		budget.spent++
	}
	if u.steps > maxSteps || u.steps > freeSteps && budget != nil && budget.spent > maxSpent {
		panic(&ir.Declined{Reason: "it is too large once its calls are inlined"})
	}
}
