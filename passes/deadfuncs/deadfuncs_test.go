package deadfuncs_test

import (
	"testing"

	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/passes/deadfuncs"
)

func TestRewrites(t *testing.T) {
	const live = "region f(c:bool) { if c { call g } else {} }; func g() { call h }; func h() {}"
	interptest.Rewrites(t, deadfuncs.Run, "", []interptest.Case{
		{Name: "reached", Before: live},
		{Name: "reached only from the dead", Before: live + "; func i() { call j; call g }; func j() {}", After: live},
	})
}
