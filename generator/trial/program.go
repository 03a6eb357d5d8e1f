package trial

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/futgen/futgen/generator"
)

// A Program is a package in a module that calls its own entries, or has a command below it that does.
// Package probe tells it what their generated code does.
type Program struct {
	Dir    string
	module *Module
}

// AddProgram copies source into the module as the package name.
func (m *Module) AddProgram(name string, source fs.FS) (*Program, error) {
	p := &Program{filepath.Join(m.dir, name), m}
	return p, os.CopyFS(p.Dir, source)
}

// Generate runs futgen on the program, and then makes sure that a second run would change nothing.
func (p *Program) Generate() error {
	opts := generator.Options{Dir: p.Dir, Out: "gen", NoCUDA: true}
	if err := generator.Run(opts); err != nil {
		return err
	}
	opts.Check = true
	return generator.Run(opts)
}

// Run runs the command in a folder of the program, with probes in the generated code.
func (p *Program) Run(folder, tags string) (output string, err error) {
	overlay, err := p.module.instrument()
	if err != nil {
		return "", err
	}
	return goCommand(p.Dir, nil, "run", "-trimpath", "-buildvcs=false", "-overlay", filepath.Join(p.module.dir, overlay), "-tags="+tags, folder)
}

// HasAssembly reports whether kernels run as assembly on this machine.
func HasAssembly() bool { return hasAssembly }
