// Package other is what the awkward package imports.
package other

type Pair struct{ A, B int }

type hidden struct{ N int }

// Outer has a field that is promoted through one that no other package can name.
type Outer struct{ hidden }

func Hidden() hidden { return hidden{7} }

func Twice(n int) int { return 2 * n }

const Three = 3
