package ir

import "strings"

// LoopRuns is the Text of an Assume that fails only when a loop has no iterations.
const LoopRuns = "the loop runs"

// AsksForWork reports whether an Assume with the given Text only turns away loops that are too short to gain.
func AsksForWork(meaning string) bool {
	switch meaning {
	case "the loop has an interior", "the product is reached", "the rows of the triangle are not empty":
		return true
	}
	return strings.Contains(meaning, " is long enough") || strings.Contains(meaning, " is large enough")
}

// GuardEnd is the number of statements in a region's outermost block up to its last Assume.
func (f *Func) GuardEnd() int {
	end := len(f.Body.Stmts)
	for end > 0 && f.Body.Stmts[end-1].Op != Assume {
		end--
	}
	return end
}
