package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// A Module is the CUDA C of one entry. It is compiled when one of its kernels is first launched.
type Module struct {
	Name   string
	Source string

	mutex  sync.Mutex
	loaded *driver.Module
	err    error
}

// A Kernel is a __global__ function of a module.
type Kernel struct {
	Module *Module
	Name   string
	Pos    string // of the source that it stands for
	Effect Effect

	function atomic.Pointer[driver.Function]
}

// An Effect says whether a [Slice] that the call writes needs a backup before a kernel runs.
type Effect uint8

const (
	Revocable Effect = iota // the call may yet fail, so it does
	Final                   // from this kernel on, only the device's own failure can end the call
	Private                 // the kernel writes only the call's temporaries
)

// find returns the kernel's code. The context must be current.
func (k *Kernel) find() (*driver.Function, error) {
	if function := k.function.Load(); function != nil {
		return function, nil
	}
	module, err := k.Module.load()
	if err != nil {
		return nil, err
	}
	function, err := module.Function(k.Name)
	if err != nil {
		return nil, err
	}
	k.function.CompareAndSwap(nil, function)
	return k.function.Load(), nil
}

func (m *Module) load() (*driver.Module, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.loaded == nil && (m.err == nil || errors.Is(m.err, driver.ErrMemory)) {
		var module driver.Module
		if module, m.err = m.build(); m.err == nil {
			m.loaded = &module
		}
	}
	return m.loaded, m.err
}

//go:embed prelude.cuh
var prelude string

// No program reads this header. Naming it makes go mod vendor keep it, for those who build with CUDA 13.
//
//go:embed compat/cuda.h
var _ string

// text returns what is compiled: the prelude, and then the module's source under its own line numbers.
func (m *Module) text() string {
	text := prelude + "\n#line 1\n" + m.Source
	if runtime.GOARCH != "amd64" { // where a float that is out of range converts to the nearest integer
		text = "#define GO_SATURATES 1\n" + text
	}
	return text
}

// compilerOptions forbid fused multiply-adds, which round as Go's arithmetic does not.
func compilerOptions(architecture string) []string {
	return []string{"--gpu-architecture=" + architecture, "--std=c++17", "--fmad=false"}
}

// build loads the module from the disk cache, or else compiles it.
func (m *Module) build() (driver.Module, error) {
	device, errDevice := driver.Open()
	version, errVersion := driver.CompilerVersion()
	if err := errors.Join(errDevice, errVersion); err != nil {
		return driver.Module{}, err
	}
	options, text := compilerOptions(device.Architecture), m.text()
	cached := cacheFileFor(version, options, text)
	if image, ok := cached.read(); ok {
		if module, err := driver.Load(image); err == nil {
			return module, nil
		}
	}
	trace(m.Name, "compile for "+device.Architecture)
	image, log, err := driver.Compile(m.Name+".cu", text, options)
	if err != nil {
		return driver.Module{}, fmt.Errorf("compiling the kernels of %s: %w\n%s", m.Name, err, log)
	}
	cached.write(image)
	return driver.Load(image)
}
