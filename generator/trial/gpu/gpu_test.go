package gpu

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator/trial"
)

var everything = flag.Bool("everything", false, "also run the cases of package trial on the GPU, which takes long on the emulator")

func TestKernels(t *testing.T) {
	m := trial.NewModule(t)
	m.CUDA = true
	c, err := m.Add("kernels", os.DirFS("testdata/kernels"))
	must(t, err)
	if err := c.CheckWants(); err != nil {
		t.Error(err)
	}
	t.Run("OnDevice", func(t *testing.T) { checkOnDevice(t, m) })
	if trial.HasGPU() {
		must(t, errors.Join(m.Run(trial.CUDA), m.Vet("cuda", "./...")))
	} else {
		must(t, errors.Join(m.Vet("", "./..."), m.CrossBuild("linux/386", "./...")))
	}
}

const onDeviceOutput = `[8 16 24] 1000
<nil> [1.5 4.5] [3 6 9] [103]
[204]
false [4 7 7 7 7]
lengths differ: 3
a run-time error
a run-time error
[7 0 2]
29
true
`

// checkOnDevice runs one program, which must print the same with the tag and without.
func checkOnDevice(t *testing.T, m *trial.Module) {
	source, err := os.ReadFile("testdata/ondevice.go")
	must(t, err)
	tags := ""
	if trial.HasGPU() {
		tags = "cuda"
	}
	got, trace, err := m.RunMain(tags, source)
	if err != nil || got != onDeviceOutput {
		t.Fatalf("%v; it printed\n%s\nwant\n%s\n%s", err, got, onDeviceOutput, trace)
	}
	// Of the calls on resident data, only the 256 bins may cross, once in each direction.
	resident := strings.Split(trace, "resident\n")[1]
	if trial.HasGPU() && (strings.Count(resident, "launch") != 5 || strings.Count(resident, " bytes") != strings.Count(resident, " 2048 bytes")) {
		t.Errorf("want five launches and no transfer of a slice, got\n%s", resident)
	}
}

func TestEverything(t *testing.T) {
	if !*everything {
		t.Skip("it needs -everything")
	}
	folders, err := os.ReadDir("../testdata")
	must(t, err)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			m := trial.NewModule(t)
			m.CUDA = true
			_, err := m.Add(folder.Name(), os.DirFS(filepath.Join("../testdata", folder.Name())))
			must(t, err)
			must(t, m.Run(trial.CUDA))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
