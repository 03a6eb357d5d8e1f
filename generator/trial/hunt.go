package trial

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Hunt is like Run, for very many generated entries in one case. It builds one program for the variant Default, NEON or
// CUDA, in which each call takes all the ways that there are on that target, at sizes of its own. It leaves out the
// entries of which nothing was compiled, and their calls get no report.
func (m *Module) Hunt(v Variant) error {
	target := build.Default
	target.GOARCH, target.BuildTags = v.goarch(), strings.Fields(strings.TrimPrefix(v.flag, "-tags="))
	m.calls = slices.DeleteFunc(m.calls, func(c *Call) bool {
		_, err := os.Stat(filepath.Join(m.dir, c.pkg, "gen", c.folder, kernelFolder))
		return err != nil
	})
	if len(m.calls) == 0 {
		return nil
	}
	var errs []error
	last := ""
	for _, c := range m.calls {
		if c.folder != last {
			errs = append(errs, merger{m, c.pkg, c.folder, target}.run())
		}
		last, c.folder, c.suffix = c.folder, merged, "_"+c.folder
	}
	if pkg := m.calls[0].pkg; !v.gpu {
		text := fmt.Appendf(nil, waysFile, futgenPath, modulePath+"/"+pkg, ways[target.GOARCH], 2+m.calls[0].seed()%6)
		errs = append(errs, m.write(filepath.Join(pkg, "gen", merged, kernelFolder, "ways.go"), text))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	m.hunting = true
	return m.Run(v)
}

// The names of the ways, for driver.Report.Reached.
const (
	WideWay       = "AVX-512"
	AssemblyWay   = "assembly"
	PortableWay   = "portable"
	SequentialWay = "futgen_seq"
)

// ways has for each architecture the statements that offer those with more than one core.
var ways = map[string]string{
	"amd64": `avx2, avx512 := rt.AVX2, rt.AVX512
		offer("` + PortableWay + `", func() { rt.AVX2, rt.AVX512 = false, false })
		offer("` + AssemblyWay + `", func() { rt.AVX2 = avx2 })
		if avx512 {
			offer("` + WideWay + `", func() { rt.AVX512 = true })
		}`,
	"arm64": `_ = rt.Supported
		offer("` + AssemblyWay + `", func() {})`,
}

const waysFile = `package kernel

import (
	"runtime"

	"%s/generator/trial/probe"
	"%s/gen/internal/rt"
)

func init() {
	offer := func(name string, choose func()) {
		probe.Ways = append(probe.Ways, probe.Way{Name: name, Choose: func() { probe.Sequential = false; choose() }})
	}
	%s
	offer("` + SequentialWay + `", func() { probe.Sequential = true })
	runtime.GOMAXPROCS(%d)
}
`
