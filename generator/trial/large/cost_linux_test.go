package large

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

// wide holds the sizes of the explosive programs that are not 50 deep.
var wide = map[string]int{"array": 24, "conjunction": 1000, "switch": 1000, "slices": 1000, "table": 1000}

// BenchmarkGenerate reports the CPU time and the peak memory of the command, and of the go commands that it runs.
func BenchmarkGenerate(b *testing.B) {
	futgen := filepath.Join(b.TempDir(), "futgen")
	if out, err := exec.Command("go", "build", "-o", futgen, "github.com/futgen/futgen/cmd/futgen").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	measure := func(name string, shape Shape, sizes ...int) {
		for _, size := range sizes {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				var seconds, megabytes float64
				for b.Loop() {
					run := exec.Command(futgen)
					run.Dir = module(b, shape(size))
					if out, err := run.CombinedOutput(); err != nil {
						b.Fatalf("%v\n%s", err, out)
					}
					seconds += (run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds()
					megabytes = max(megabytes, float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
				}
				b.ReportMetric(seconds/float64(b.N), "cpu-s")
				b.ReportMetric(megabytes, "peak-MB")
			})
		}
	}
	measure("entries", Entries, 10, 100)
	for _, name := range slices.Sorted(maps.Keys(Long)) {
		measure(name, Long[name], 200, 2000)
	}
	for _, name := range slices.Sorted(maps.Keys(Explosive)) {
		measure(name, Explosive[name], cmp.Or(wide[name], 50))
	}
}
