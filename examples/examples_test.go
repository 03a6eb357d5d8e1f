package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator"
)

// sources lists each source package, with the packages generated from it.
var sources = []struct {
	dir     string
	entries []string
	noCUDA  bool
}{
	{"decoder/model", []string{"next"}, true},
	{"fit/model", []string{"loss"}, false},
	{"mandelbrot/fractal", []string{"render"}, false},
	{"options/pricing", []string{"price"}, false},
	{"signal/series", []string{"normalize", "smooth"}, false},
	{"similarity/search", []string{"cosines", "dot"}, false},
}

// TestOutputIsCurrent does what futgen -check does. It links the generator rather than running the
// command, so that a change to the compiler invalidates go test's cached result.
func TestOutputIsCurrent(t *testing.T) {
	for _, source := range sources {
		if err := generator.Run(generator.Options{Dir: source.dir, Out: "gen", NoCUDA: source.noCUDA, Check: true}); err != nil {
			t.Errorf("%s: %v", source.dir, err)
		}
	}
}

// TestEntriesHaveAssembly catches an example that agrees with its source only because it has stayed Go.
func TestEntriesHaveAssembly(t *testing.T) {
	for _, source := range sources {
		for _, entry := range source.entries {
			for file, vector := range map[string]string{"vector_amd64.s": ", Y", "vector_arm64.s": "FMOVQ"} {
				name := filepath.Join(source.dir, "gen", entry, "internal", "kernel", file)
				text, err := os.ReadFile(name)
				if err != nil {
					t.Error(err)
				} else if !strings.Contains(string(text), vector) {
					t.Errorf("%s uses no whole vector", name)
				}
			}
		}
	}
}
