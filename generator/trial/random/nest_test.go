package random

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futgen/futgen/generator/trial"
)

func TestNests(t *testing.T) {
	programs, reordered := 0, 0
	for first, end := *from, *from+*count; first < end; first += batchSize {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			files := fstest.MapFS{}
			for seed := first; seed < min(first+batchSize, end); seed++ {
				files[fmt.Sprintf("n%d.go", seed)] = &fstest.MapFile{Data: Nests(packageName, fmt.Sprint("N", seed)).Example(seed)}
			}
			m := trial.NewModule(t)
			variant := trial.Default
			if m.Miniature, m.CUDA = true, trial.HasGPU(); m.CUDA {
				variant = trial.CUDA
			} else if trial.WantsNEON() {
				variant = trial.NEON
			}
			c, err := m.Add(packageName, files)
			if err == nil {
				err = m.Run(variant)
			}
			if err != nil {
				t.Error(err)
				for name, file := range files {
					if strings.Contains(err.Error(), name) {
						t.Logf("%s", file.Data)
					}
				}
				return
			}
			entries := map[string]bool{}
			for _, call := range c.Calls {
				if call.Report.Counts.Scheduled+call.Report.Counts.Launched > 0 {
					entries[call.Entry] = true
				}
			}
			programs, reordered = programs+len(files), reordered+len(entries)
		})
	}
	t.Logf("%d of %d programs ran in another order, or on a GPU", reordered, programs)
	if programs >= batchSize && 3*reordered < programs {
		t.Error("too many programs prove nothing")
	}
}
