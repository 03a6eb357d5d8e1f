// Package random writes Go functions from the constructs that futgen lowers. Its test compares each with the IR after
// every pass, and with the compiled output.
//
// A construct is a method of writer and a line in a table: loops in loop.go, statements in stmt.go, expressions in
// expr.go, ways to reach memory in memory.go, and the stages of a function that allocates in stage.go, temporaries.go,
// recurrence.go and combinator.go. Each returns Go text, or none where it does not apply. Most choices keep the
// iterations independent and the indices in range, and a few do not. No program depends on anything that futgen's
// promise leaves open, so all must agree with their source bit for bit. idiom.go writes the shapes that passes look
// for, and tail.go puts a loop of either kind in a function that allocates. The programs of smooth.go are for
// derivatives instead, which must agree with each other and with finite differences.
//
//	go test                                           one batch, always the same
//	go test -run Programs -from 1000 -programs 2000 -timeout 0 -v
//	go test -run Hunt -from 1000 -hunt 2000 -timeout 0 -v
//	go test -run Derivatives -from 1000 -smooth 200 -interpreted 2000 -timeout 0
//	go test -run Shrink -rapid.seed 1234 -rapid.checks 1 -rapid.shrinktime 5m
//
// The last tries to make the failing program P1234 smaller, with a build for each attempt. What a failure prints can
// be saved as a case of package trial.
package random

import (
	"fmt"
	"go/format"
	"math/bits"
	"path"
	"reflect"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A Program is a function of n, rows, cols and its parameters. Its body is one loop or a chain of stages.
type Program struct {
	Name    string
	Params  []*Param
	Results []*Param // the parameters that it returns, after any other results
	Calls   []Call

	body     string
	returned []reflect.Type // a chain's other results
	helpers  []string
	exact    bool
}

// Programs returns a generator of programs with the given name.
func Programs(name string) *rapid.Generator[*Program] {
	return rapid.Custom(func(t *rapid.T) *Program {
		w := &writer{Program: &Program{Name: name}, t: t, read: map[string]bool{}, fuel: maxConstructs}
		w.palette = []reflect.Type{oneOf(w, numbers...), oneOf(w, numbers...)}
		if w.rarely(2) {
			w.body = w.chain()
		} else {
			w.body = w.singleLoop()
		}
		for _, name := range w.assignedFloats {
			w.exact = w.exact || w.read[name] // it could be an accumulator
		}
		w.Calls = []Call{w.separateCall(), w.overlappingCall(), w.shortCall()}
		return w.Program
	})
}

func (w *writer) singleLoop() string {
	if w.tangled = w.rarely(3); w.tangled {
		w.palette, w.fuel = []reflect.Type{oneOf(w, integers...)}, maxConstructs/4
	}
	loop := choose(w, outerLoops, scope{})
	var names []string
	for _, result := range w.Results {
		names = append(names, result.Name)
	}
	return loop + "\nreturn " + list(names)
}

func (p *Program) isChain() bool { return p.returned != nil }

func (p *Program) resultTypes() []reflect.Type {
	types := slices.Clone(p.returned)
	for _, result := range p.Results {
		types = append(types, result.elem)
	}
	return types
}

// Source returns the program as a file of the given package, with call lines for package trial.
func (p *Program) Source(pkg string) ([]byte, error) {
	var params, results []string
	for _, param := range p.Params {
		params = append(params, param.Name+" "+param.typ().String())
	}
	for _, t := range p.resultTypes() {
		results = append(results, t.String())
	}
	var body strings.Builder
	for _, call := range p.Calls {
		fmt.Fprintf(&body, "// call any: %s\n", call)
	}
	body.WriteString("//\n//futgen:entry")
	if p.exact {
		body.WriteString(" exact")
	}
	fmt.Fprintf(&body, "\nfunc %s(n, rows, cols int, %s) (%s) {\n%s\n}\n\n%s", p.Name, list(params),
		list(results), p.body, strings.Join(p.helpers, "\n\n"))
	head := "package " + pkg + "\n\n"
	for _, imported := range []string{"errors", "fmt", "math", "math/bits", "slices", "github.com/futgen/futgen/runtimes/soac"} {
		if strings.Contains(body.String(), path.Base(imported)+".") {
			head += fmt.Sprintf("import %q\n\n", imported)
		}
	}
	return format.Source([]byte(head + body.String()))
}

func list(items []string) string { return strings.Join(items, ", ") }

// maxConstructs is the size past which a program gets only the simplest expressions and statements.
const maxConstructs = 60

// A writer writes one program.
type writer struct {
	*Program
	t       *rapid.T
	palette []reflect.Type // the types that it prefers, so that its parts fit together
	tangled bool           // it is small and reuses its outputs freely, to try dependence analysis
	fuel    int
	names   int

	outputs        []place
	read           map[string]bool // the variables and slices whose values are used
	assignedFloats []string
}

// A scope is what can be used at some point. It is passed by value, and its slices are only appended to by copying.
type scope struct {
	variables []variable
	locals    []variable // those that may be assigned
	buffers   []*buffer
	indices   []index
	own       []index  // those that differ in every iteration of the parallel loops around
	cell      string   // [i][j], within a nest over rows and cols
	jumps     []string // the statements that leave early
	inHelper  bool     // the entry's parameters are out of reach
	depth     int      // of statements
}

type variable struct {
	name string
	typ  reflect.Type
}

func (w *writer) fresh(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

// pick returns a number below n. Rapid's own ranges favour their ends; this is even, and still shrinks to zero.
func (w *writer) pick(n int) int {
	width, drawn := bits.Len(uint(n))+2, 0
	for range width {
		if drawn *= 2; rapid.Bool().Draw(w.t, "bit") {
			drawn++
		}
	}
	return drawn * n >> width
}

// rarely is true one time in n.
func (w *writer) rarely(n int) bool { return w.pick(n) == n-1 }

// dares is true one time in n, and far more often in a tangled program.
func (w *writer) dares(n int) bool { return w.rarely(n) || w.tangled && w.rarely(3) }

func oneOf[T any](w *writer, choices ...T) T { return choices[w.pick(len(choices))] }

// A construct writes some Go for a request, or returns the empty string if it does not apply.
type construct[Request any] struct {
	weight int
	write  func(*writer, Request) string
}

// choose writes one construct. The first of a table must always apply, and lead to no further choice of its kind.
func choose[Request any](w *writer, table []construct[Request], request Request) string {
	total := 0
	for _, c := range table {
		total += c.weight
	}
	for w.fuel--; w.fuel > 0; {
		k := 0
		for at := w.pick(total); at >= table[k].weight; k++ {
			at -= table[k].weight
		}
		if text := table[k].write(w, request); text != "" {
			return text
		}
	}
	return table[0].write(w, request)
}
