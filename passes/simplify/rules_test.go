package simplify

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp/interptest"
)

func TestEveryRuleAgreesWithEvaluation(t *testing.T) {
	fired := map[string]int{}
	counting := ruleTable{}
	for op, list := range rules {
		for _, original := range list {
			name := fmt.Sprint(runtime.FuncForPC(reflect.ValueOf(original).Pointer()).Name(), " on ", op)
			fired[name] = 0
			counting[op] = append(counting[op], func(r *rewriter, v *ir.Value) *ir.Value {
				simpler := original(r, v)
				if simpler != nil {
					fired[name]++
				}
				return simpler
			})
		}
	}
	pass := func(p *ir.Program) error {
		fixpoint(p.Region(), counting)
		return nil
	}
	for seed := range uint64(2500) {
		interptest.Compare(t, pass, interptest.RandomScalars(seed), 16)
	}
	// The random programs hold no pointers.
	interptest.Compare(t, pass, interptest.Parse(t, `array a i64
		region f(c:bool, x:i64, a:@a) {
			p = alloc 2 [size=8]
			q = select c, p, 0:ptr
			isNil = eq q, 0:ptr
			exists = ne q, 0:ptr
			w = window q, 2 [size=8]
			y, a = if exists { a = store a, w, 8, x; y = load a, w, 8; yield y, a } else { yield 0, a }
			yield isNil, y
		}`), 16)
	for name, count := range fired {
		if count == 0 {
			t.Errorf("%s never fired", name)
		}
	}
}
