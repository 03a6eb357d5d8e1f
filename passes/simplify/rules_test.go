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
	for name, count := range fired {
		if count == 0 {
			t.Errorf("%s never fired", name)
		}
	}
}
