package unroll_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/passes"
)

func TestOnlyTightHistogramsAreUnrolled(t *testing.T) {
	dir, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := load.Load(load.Config{Dir: dir, Out: filepath.Join(dir, "gen")})
	if err != nil {
		t.Fatal(err)
	}
	source := &lower.Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg}
	for k, want := range []int{8 + 8 + 1, 1, 4 + 1} { // the copies on tables and on the bins, and the loop for what is left
		entry := pkg.Entries[k]
		region, err := lower.Loop(source, lower.Site{Decl: entry.Decl, Loop: entry.Decl.Body.List[0]})
		if err == nil {
			err = slices.Concat(passes.Basic, passes.Standard, passes.CPU).Run(region.Program, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		updates := 0
		for _, f := range region.Program.Funcs {
			for s := range f.Body.All() {
				if s.Fold != 0 {
					updates++
				}
			}
		}
		if updates != want {
			t.Errorf("%s updates its bins in %d places, want %d", entry.Name, updates, want)
		}
	}
}
