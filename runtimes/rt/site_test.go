//go:build !futgen_seq

package rt

import (
	"strconv"
	"sync"
	"testing"
)

func TestSiteCombinesInOrderForManyCallers(t *testing.T) {
	var site Site[string, string]
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			name := strconv.Itoa(caller)
			for range 100 {
				got := site.Reduce(3, name, ">",
					func(name string, block int64) string { return name + strconv.FormatInt(block, 10) },
					func(_, a, b string) string { return a + " " + b })
				if want := "> " + name + "0 " + name + "1 " + name + "2"; got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
	callers.Wait()
}

func TestSiteAllocatesNothingAndSurvivesAPanic(t *testing.T) {
	var site Site[[]int, Nothing]
	fill := func(xs []int, block int64) Nothing { xs[block]++; return Nothing{} }
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic was lost")
			}
		}()
		Map(&site, 4, make([]int, 2), fill)
	}()
	if site.busy.Load() || site.args != nil {
		t.Error("the site still holds the call that panicked")
	}
	xs := make([]int, 4)
	if allocations := testing.AllocsPerRun(10, func() { Map(&site, 4, xs, fill) }); allocations != 0 || xs[3] != 11 {
		t.Errorf("%v allocations, and %v", allocations, xs)
	}
}
