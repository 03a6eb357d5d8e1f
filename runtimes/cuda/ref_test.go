//go:build cuda

package cuda

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/futgen/futgen/runtimes/rt"
)

func TestTableOfRowsReachesTheHost(t *testing.T) {
	onDevice(t, always)
	c := Begin(nil, testPos, 0)
	defer c.End()
	c.Start()
	table := c.MakeTable(3, "pss", rt.AllocOf[[]int32])
	flat := c.Make(Ref{}, 20)
	store(c, c.Address(flat)+12, int32(7))
	for i, row := range []Ref{flat, flat.Offset(20, 8, 3)} {
		header := c.Address(table) + Ptr(24*i)
		store(c, header, c.Address(row))
		store(c, header+8, int64(3))
		store(c, header+16, int64(3))
		if !c.Pointer(table, int64(24*i)).Is(row) {
			t.Errorf("row %d reads back as another pointer", i)
		}
	}
	rows := unsafe.Slice((*[]int32)(c.ToHost(table)), 3)
	c.Commit()
	rows[0][2] = 1 // which the rows share
	equal(t, slices.Concat(rows...), []int32{0, 0, 1, 1, 7, 0})
	if rows[2] != nil {
		t.Error("the last row is not nil")
	}
}
