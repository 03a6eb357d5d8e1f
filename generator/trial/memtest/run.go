package memtest

import (
	"errors"
	"fmt"
	"go/types"
	"math/rand/v2"
	"testing"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp"
)

// An Entry is the region for the whole body of a function.
type Entry struct {
	program *ir.Program
	inputs  []lower.Input
}

// Allocations returns how many new blocks the entry takes when every int is n, and every slice has five elements.
func (e *Entry) Allocations(t *testing.T, n int64) int {
	t.Helper()
	r := &run{random: rand.New(rand.NewPCG(0, 0)), integer: func() int64 { return n }, length: func() int { return 5 }}
	_, err := r.call(e)
	must(t, err)
	return r.Allocations
}

func compare(t *testing.T, before, after *Entry) {
	t.Helper()
	finished := 0
	for seed := range uint64(inputs) {
		want, wantErr := randomRun(seed).call(before)
		got, gotErr := randomRun(seed).call(after)
		if got != want || !isPanic(gotErr) && gotErr != nil || isPanic(gotErr) != isPanic(wantErr) {
			t.Fatalf("seed %d: got %s, %v; want %s, %v", seed, got, gotErr, want, wantErr)
		}
		if wantErr == nil {
			finished++
		}
	}
	if finished < inputs/10 {
		t.Errorf("only %d runs did not panic", finished)
	}
}

func isPanic(err error) bool {
	stop, ok := errors.AsType[*interp.Stop](err)
	return ok && stop.Kind == interp.Panicked
}

// A run makes the arguments of one call.
type run struct {
	interp.Machine
	random  *rand.Rand
	integer func() int64
	length  func() int
}

// randomRun gives most ints and lengths one value, so that they often fit each other.
func randomRun(seed uint64) *run {
	random := rand.New(rand.NewPCG(seed, 0))
	usual := random.Int64N(7)
	integer := func() int64 {
		if random.IntN(3) > 0 {
			return usual
		}
		return random.Int64N(10) - 3
	}
	return &run{random: random, integer: integer, length: func() int { return int(max(integer(), 0)) }}
}

// call describes the slice arguments after a call, and the results if there are any.
func (r *run) call(e *Entry) (seen string, err error) {
	args := make([]uint64, len(e.program.Region().Body.Params))
	for _, in := range e.inputs {
		words := r.value(in.Var.Type())
		if in.Address {
			words = []uint64{r.Alloc(ir.I64, make([]uint64, len(words))...)}
		}
		for k, param := range in.Params {
			args[param] = words[k]
		}
	}
	_, err = r.Run(e.program.Region(), args...)
	for _, in := range e.inputs {
		if words := args[in.Params[0]:]; !in.Address {
			seen += r.show(in.Var.Type(), words)
		} else if err == nil {
			seen += r.show(in.Var.Type(), r.Read(ir.I64, words[0]))
		}
	}
	return seen, err
}

// value returns the words of a random value.
func (r *run) value(t types.Type) []uint64 {
	slice, ok := t.(*types.Slice)
	switch {
	case t == types.Typ[types.Bool]:
		return []uint64{r.random.Uint64N(2)}
	case !ok:
		return []uint64{uint64(r.integer())}
	}
	n, words := r.length(), []uint64(nil)
	for range n {
		if slice.Elem() == types.Typ[types.Int] {
			words = append(words, 1+r.random.Uint64N(99))
		} else {
			words = append(words, r.value(slice.Elem())...)
		}
	}
	return []uint64{r.Alloc(ir.I64, words...), uint64(n), uint64(n)}
}

// show describes the value that words start with. For a slice that includes its spare capacity, and whether it is nil.
func (r *run) show(t types.Type, words []uint64) string {
	slice, ok := t.(*types.Slice)
	if !ok {
		return fmt.Sprint(int64(words[0]), " ")
	}
	text, elems, stride := fmt.Sprintf("[nil=%t len=%d: ", words[0] == 0, words[1]), r.Read(ir.I64, words[0]), 1
	if _, nested := slice.Elem().(*types.Slice); nested {
		stride = 3
	}
	for k := range int(words[2]) {
		text += r.show(slice.Elem(), elems[k*stride:])
	}
	return text + "] "
}
