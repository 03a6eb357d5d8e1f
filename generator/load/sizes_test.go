package load

import (
	"fmt"
	"go/types"
	"slices"
	"testing"
)

func TestSizesAreTheCompilers(t *testing.T) {
	source := `-- m.go --
package m

import "sync/atomic"

//futgen:entry
func F() {}

type (
	padded  struct{ a int8; b int32; c int8 }
	endsInZero struct{ a int16; _ struct{} }
	zero    struct{ _ [0]int64 }
	nested  struct{ a byte; p [3]padded; z endsInZero; c complex64; s string; _ zero }
	counter struct{ a byte; n atomic.Int64 }
	level0  struct{ v float32 }
)
`
	const depth = 50
	for k := range depth {
		source += fmt.Sprintf("type level%d struct{ v float32; next level%d }\n", k+1, k)
	}
	pkg := loadArchive(t, source)
	for _, name := range []string{"padded", "endsInZero", "zero", "nested", "counter", "level3"} {
		typ := pkg.Types.Scope().Lookup(name).Type()
		layout := func(s types.Sizes) string {
			return fmt.Sprint(s.Sizeof(typ), s.Alignof(typ), s.Offsetsof(slices.Collect(typ.Underlying().(*types.Struct).Fields())))
		}
		if got, want := layout(pkg.Sizes), layout(amd64Sizes); got != want {
			t.Errorf("%s has the layout %s, and not %s", name, got, want)
		}
	}
	if got := pkg.Sizes.Sizeof(pkg.Types.Scope().Lookup(fmt.Sprint("level", depth)).Type()); got != 4*(depth+1) {
		t.Errorf("the deepest struct has %d bytes", got)
	}
}
