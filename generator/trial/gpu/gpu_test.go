package gpu

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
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
	if trial.HasGPU() {
		must(t, errors.Join(m.Run(trial.CUDA), m.Vet("cuda", "./...")))
	} else {
		must(t, m.Vet("", "./..."))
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
