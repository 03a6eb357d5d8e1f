package ir

import "strings"

// AsksForWork reports whether an Assume with the given Text only turns away loops that are empty or too short to gain.
func AsksForWork(meaning string) bool {
	switch meaning {
	case "the loop runs", "the loop has an interior", "the product is reached", "the rows of the triangle are not empty":
		return true
	}
	return strings.Contains(meaning, " is long enough") || strings.Contains(meaning, " is large enough")
}
