package random

import (
	"flag"
	"fmt"
	"go/format"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futgen/futgen/generator/trial"
)

const smoothBatch = 3

var smooth = flag.Int("smooth", smoothBatch, "how many programs to differentiate")

// TestDerivatives holds reverse mode against forward mode, and both against finite differences.
func TestDerivatives(t *testing.T) {
	for first, end := *from, *from+*smooth; first < end; first += smoothBatch {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			files := fstest.MapFS{}
			for seed := first; seed < min(first+smoothBatch, end); seed++ {
				source, err := format.Source([]byte(SmoothSources(packageName, fmt.Sprint("D", seed)).Example(seed)))
				if err != nil {
					t.Fatal(seed, err)
				}
				files[fmt.Sprintf("d%d.go", seed)] = &fstest.MapFile{Data: source}
			}
			m := trial.NewModule(t)
			_, err := m.Add(packageName, files)
			if err == nil {
				err = m.Run(trial.Default)
			}
			if err == nil {
				return
			}
			t.Error(err)
			for name, file := range files {
				if regexp.MustCompile(`(?i)\b` + strings.TrimSuffix(name, ".go") + `\b`).MatchString(err.Error()) {
					t.Logf("%s", file.Data)
				}
			}
		})
	}
}
