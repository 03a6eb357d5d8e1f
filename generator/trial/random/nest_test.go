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
			m.Miniature = true
			c, err := m.Add(packageName, files)
			if err == nil {
				err = m.Run(trial.Default)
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
				if call.Report.Counts.Scheduled > 0 {
					entries[call.Entry] = true
				}
			}
			programs, reordered = programs+len(files), reordered+len(entries)
		})
	}
	t.Logf("%d of %d programs ran in another order", reordered, programs)
	if programs >= batchSize && 3*reordered < programs {
		t.Error("too many programs prove nothing")
	}
}
