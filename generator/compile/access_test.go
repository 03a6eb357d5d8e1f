package compile

import (
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/runtimes/cuda"
)

// Generated code converts an access that it works out at run time from one type to the other.
func TestAccessesAreNumberedAsInTheIR(t *testing.T) {
	for ours, theirs := range map[cuda.Access]ir.Access{cuda.Read: ir.ReadOnly, cuda.Write: ir.WriteOnly, cuda.Update: ir.Updated, cuda.Partial: ir.Partial} {
		if cuda.Access(theirs) != ours {
			t.Errorf("access %d is %d in the IR", ours, theirs)
		}
	}
}
