// Package large writes programs that grow with a number, to test what generating them costs.
//
// Each is a package whose entries take x, y []float64 and return a float64.
package large

import (
	"fmt"
	"strings"
)

// A Shape returns the text of a package of the given size.
type Shape func(size int) string

// each joins copies of text for the numbers below count. In text, # stands for the number, and @ for the next one.
func each(count int, text string) string {
	var all strings.Builder
	for k := range count {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(k), "@", fmt.Sprint(k+1)).Replace(text) + "\n")
	}
	return all.String()
}

// last is text for one number, as in [each].
func last(k int, text string) string { return strings.ReplaceAll(text, "#", fmt.Sprint(k)) + "\n" }

// entry returns a package whose entry has the given body, in which sum is the result.
func entry(body string, helpers ...string) string {
	return "package p\n\n//futgen:entry\nfunc F(x, y []float64) float64 {\nsum := 0.0\n" + body + "return sum\n}\n\n" + strings.Join(helpers, "\n")
}

// mapped returns a package whose entry computes each y[i] with the given statements, which change v from x[i].
func mapped(statements string, helpers ...string) string {
	return entry("for i, v := range x {\n"+statements+"y[i] = v\n}\n", helpers...)
}

// sharing returns a package whose entry has so many loops, which all call one helper with the given statements.
func sharing(loops int, statements string) string {
	return entry(each(loops, "for i, v := range x {\ny[i] += h(v + #)\n}"), "func h(v float64) float64 {\n"+statements+"return v\n}")
}

// differentiated asks for the gradient of a shape's entry too.
func differentiated(shape Shape) Shape {
	return func(n int) string {
		return strings.Replace(shape(n), "//futgen:entry\n", "//futgen:entry\n//futgen:grad x\n", 1)
	}
}
