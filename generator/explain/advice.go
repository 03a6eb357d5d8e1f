package explain

import (
	"regexp"
	"strings"
)

// advice pairs a pattern for reasons with the edit that would help. The first that matches is given.
var advice = []struct{ reason, edit string }{
	// What the user asked for, and functions that cannot be copied.
	{`under //futgen:sequential|is marked sequential`, "remove the directive, unless the loop is meant to run in order"},
	{`because (other platforms|its file)`, "move the loops into a function in a file that every build has, without cgo or a Go version of its own"},
	{`it hides |means something else|which its package redeclares`, "rename what has taken that name"},
	{`calls its source, because|called in its own package, because`, "move the loops into a helper function, away from that part"},
	{`does not check \S+: it`, "check an entry that holds only the arithmetic"},
	{`generic method that is used as a value$`, "call the method directly, or from a function literal"},
	{`is not known to be a number$`, "list the numeric types in the constraint, as in [T float32 | float64]"},
	{`calls recover$`, "move the loop into a function that does not call recover"},
	{`it needs .* (not export|cannot import|of package)|cannot be named from|a kernel cannot take`,
		"copy what the loop needs into local variables before it"},

	// Calls.
	{`the goroutine at|the call of sync\.WaitGroup|to a WaitGroup$`, "keep your goroutines, or write a plain loop, which futgen shares among cores itself"},
	{`which its module keeps to itself$`, "get the slices before the loop, if there is a method such as RawMatrix or Bytes, and index those"},
	{`which this package does not see$`, "export the variable and import its package here, or pass it as an argument"},
	{`which futgen lacks$`, "use the function for 32 bits, if that will do"},
	{`cannot be inlined, as`, "move the call out of the loop, or into a loop of its own"},
	{`gathers its arguments`, "give the function fixed parameters, or pass it a slice with ..."},
	{`not known until run time$`, "use a declared function or a literal in this very place, and not a parameter or a field"},
	{`by the function that the loop ranges over$`, "leave the result unnamed, or keep its address and its name from other functions"},
	{`goes through an interface$`, "keep the values in a slice of their concrete type, or call the method in a loop of its own"},
	{`is recursive$`, "write the recursion as a loop"},
	{`too large once its calls|exceeds the budget|too many accesses to compare|and the limit is|in too many ways`,
		"split the loop into smaller ones"},

	// Control.
	{`is over a map or a channel$`, "collect the elements in a slice first, and range over that"},
	{`the statement at \S+ is of a kind`, "move sends, select statements and type switches out of the loop"},
	{`the defer statement at`, "move the defer statement out of the loop"},
	{`goto at|a goto jumps`, "use break or continue, with a label if need be"},
	{`leaves the loop early$`,
		"keep the result in a variable, break, and act on it after the loop.\n" +
			"A return is compiled only if all that follows it is, in a function that defers nothing"},
	{`the condition of the loop at|first clause writes`, "count in a local variable, and do everything else in the body or before the loop"},
	{`neither a condition nor a break|number of iterations is not known`, "count up to a limit that the body does not change, as in for i := range n"},
	{`it can stop early`, "find where to stop in one loop that does nothing else, and do the work in a second loop up to there"},
	{`could be seen after a recover`, "recover in the caller of the entry, and not within it"},
	{`might not end`, "give the inner loop a count, as in for range 64, and leave it with break; if it is a library's, write it out"},
	{`may depend on what it has written`, "test for the failure in a loop of its own, before the one that writes"},
	{`depends on how the result at`, "write to a slice that the function makes and returns, or mark the loop exact"},
	{`does too little|always fail, since it needs: .* enough`, "nothing: Go runs such a loop as fast as futgen could"},

	// Iterations that depend on each other.
	{`next rune carries`, "range over the bytes, if the text is ASCII; or loop over many strings, which can run in parallel"},
	{`must be kept, as it is`, "remove exact if the sum may be regrouped; for a running total of floats, use soac.Scan"},
	{`carries a value`,
		"compute it from the loop's index, or only accumulate into it (+, *, min, max) and read it after the loop.\n" +
			"A running total of floats needs soac.Scan. A true recurrence is parallel only across series, in a loop around this one"},
	{`is not updated by one of`, "update the element with one such operator alone; or, if no index repeats, add //futgen:independent"},
	{`may repeat an index`, "if indices do repeat, loop over the elements that are written, and work out what each one reads"},
	{`may read what another iteration writes`, "write to a second slice, if each iteration should see the old values; if they never meet, add //futgen:independent"},
	{`may write what another|may write the same element`, "have each iteration write only elements of its own; if it does, add //futgen:independent"},
	{`through too many pointers|cannot test for overlap`, "keep the data in one slice of structs or numbers, and index that"},
	{`testing the rows of`, "keep the matrix in one flat slice, or work on whole rows in an inner loop"},
	{`finding where each block`, "nothing, unless the running total can be computed from the loop's index"},

	// Values.
	{`stores a pointer outside`, "store an index or a number instead, or fill a slice that this function makes"},
	{`between slices that may overlap$`, "write it as a loop over the elements, whose guard tests for overlap"},
	{`which Go does faster$|is of elements that are empty`, "do that outside the loop"},
	{`to an array inside a struct$|too large for registers$`, "assign the elements by index"},
	{`by an index that is not constant$`, "put the slices in a [][]T before the loop, and index that"},
	{`whose copy it ranges over$`, "range over a slice of the array, or over its indices"},
	{`too large to keep in registers$`, "declare it before the loop, as a slice or a package variable"},
	{`through a nil slice or pointer$|the array at \S+ is empty$`, "remove the access, which can only panic"},
	{`another layout$|cannot be followed at compile time$|is of a value that is not compiled$`,
		"have each variable refer to one thing; choose between numbers or indices instead"},
	{`changes a slice from outside the loop$`,
		"make the slice before the loop, and assign its elements by index.\n" +
			"Appending is compiled only as v = append(v, ...), in a loop that is otherwise parallel and that only compiled code follows"},
	{`not made of numbers$`, "keep an index or a length in the loop, and make the assignment after it"},
	{`held in registers$`, "index the array itself, or make a slice in its place"},
	{`the result at \S+ is of a kind`, "compute the slices in a function of their own, which returns only numbers and slices"},
	{`differs from platform to platform$`, "copy it to a local variable of a plain type before the loop"},
	{`used by a generic one$`, "declare the type at package level"},
	{`an error other than nil`, "test for the failure before anything is written to the caller's memory"},
	{`complex division`, "multiply by the conjugate and divide each part by a float, if that rounding will do"},
	{`not compiled$`, "move it out of the loop, or into a loop of its own. Maps, channels, interfaces and the building of strings stay Go"},

	// Parallel loops without vectors.
	{`must be exact`, "remove exact, if a result within 2 ulp will do; if it lies within a library's function, write that formula out"},
	{`has no vector form`, "move it into a loop of its own, so that the rest gets vectors"},
	{`two lanes could update`, "nothing, unless computing the index is slow: then do that in a loop of its own"},
	{`does not commute`, "use soac.ReduceCommutative, if the order of the operands does not matter"},
	{`it allocates|stores a pointer|yields a pointer`, "do the arithmetic in a loop that handles only numbers"},
	{`vectors would`, "have consecutive iterations use neighbouring elements, if they can"},
}

// dependence matches the reasons that are about the order of iterations.
var dependence = regexp.MustCompile(`another iteration|same element|carries a value|repeat an index`)

var reasons = func() (patterns []*regexp.Regexp) {
	for _, a := range advice {
		patterns = append(patterns, regexp.MustCompile(a.reason))
	}
	return patterns
}()

// adviceFor returns the lines of advice for a note, if there are any.
func adviceFor(note string) []string {
	for k, reason := range reasons {
		if reason.MatchString(note) {
			return strings.Split(advice[k].edit, "\n")
		}
	}
	return nil
}
