package rt

import (
	"fmt"
	"testing"
)

type cell struct{ x, y int16 }

type table struct {
	cell
	rows []cell
	next func() (int, cell)
}

func TestRequireLayout(t *testing.T) {
	for _, c := range []struct {
		path, kind   string
		offset, size uintptr
		holds        bool
	}{
		{"cell", "struct", 0, 0, true},
		{"rows.*", "struct", 0, 4, true},
		{"rows.*.y", "int16", 2, 0, true},
		{"next.1.y", "int16", 2, 0, true},
		{"next.2", "struct", 0, 0, false},
		{"rows.*", "struct", 0, 8, false},
		{"rows.*.y", "uint16", 2, 0, false},
		{"rows.*.y", "int16", 0, 0, false},
		{"rows.*.z", "int16", 2, 0, false},
		{"rows.*.y.*", "int16", 0, 0, false},
		{"y", "int16", 2, 0, false}, // it has moved into an embedded struct
	} {
		got := func() (panicked any) {
			defer func() { panicked = recover() }()
			RequireLayout(&table{cell{1, 2}, nil, nil}, c.path, c.kind, c.offset, c.size)
			return nil
		}()
		want := fmt.Sprintf("futgen: rt.table.%s has changed since code was generated for it; run go generate", c.path)
		if c.holds && got != nil || !c.holds && got != want {
			t.Errorf("%v: the panic is %v", c, got)
		}
	}
}
