package compile

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/cuda"
	"github.com/futgen/futgen/targets/golang"
	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/amd64"
	"github.com/futgen/futgen/targets/vector/arm64"
	"github.com/futgen/futgen/targets/vector/machine"
)

// archs are the processors that get assembly.
var archs = []*machine.Arch{amd64.Arch, arm64.Arch}

// code is the declarations of a kernel package, by the builds that need them.
type code struct {
	common                []golang.Decl
	multicore, sequential []golang.Decl
	portable              []golang.Decl // stands in for the assembly where there is none
	device, noDevice      []golang.Decl // with the tag cuda, and without
	kernels               cuda.Module
	assembly              map[*machine.Arch][]*machine.Kernel
	records               map[version]*Code
}

// add emits a region, given the outcomes of both CPU pipelines. What is the same in both is written once.
func (c *code) add(multicore, sequential *ir.Program, name string, inputs []golang.Input) error {
	c.recordGuard(multicore, multicore.Region())
	for k, f := range multicore.Funcs {
		if f.Kind == ir.Kernel {
			if err := c.addKernel(multicore, f); err != nil {
				return err
			}
			continue
		}
		write := func(f *ir.Func) golang.Decl {
			if f.Kind == ir.Region {
				return golang.Region(f, name, "the loop at", inputs)
			}
			return golang.Func(f, f.Name)
		}
		if shared, alone := write(f), write(sequential.Funcs[k]); shared.Text == alone.Text {
			c.common = append(c.common, shared)
		} else {
			c.multicore, c.sequential = append(c.multicore, shared), append(c.sequential, alone)
		}
	}
	return nil
}

func (c *code) addKernel(p *ir.Program, f *ir.Func) error {
	plan, err := vector.NewPlan(f.Vector)
	if declined, ok := err.(*ir.Declined); ok {
		p.Remark(f.Pos, ir.NotVectorised, declined.Reason)
		c.common = append(c.common, golang.Func(f, f.Name))
		return nil
	} else if err != nil {
		return err
	}
	p.Remark(f.Pos, ir.Vectorised, "")
	if c.assembly == nil {
		c.assembly = map[*machine.Arch][]*machine.Kernel{}
	}
	for _, arch := range archs {
		kernel := arch.Compile(plan)
		c.recordLanes(p, f.Pos, kernel)
		c.assembly[arch] = append(c.assembly[arch], kernel)
	}
	c.common = append(c.common, golang.Func(f, f.Name+"Portable"))
	c.portable = append(c.portable, golang.Forwarder(f, f.Name+"Portable"))
	return nil
}

// kernelsFile holds the CUDA C of a kernel package.
const kernelsFile = "kernels.cu"

// Files returns the files of package kernel by name, or none if there is no region.
// Each starts with header, a comment line without its newline.
func (u *Unit) Files(header, rtImport string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	device := u.code.device
	if len(device) > 0 {
		files[kernelsFile], device = u.code.kernels.Source(header), append([]golang.Decl{golang.Module(u.entry, kernelsFile)}, device...)
	}
	for name, file := range map[string]golang.File{
		"kernel.go":     {Decls: u.code.common, Doc: "Package kernel holds the compiled loops of " + u.entry + "."},
		"multicore.go":  {Decls: u.code.multicore, Constraint: "!futgen_seq"},
		"sequential.go": {Decls: u.code.sequential, Constraint: "futgen_seq"},
		"portable.go":   {Decls: u.code.portable, Constraint: machine.Elsewhere(archs)},
		"cuda.go":       {Decls: device, Constraint: "cuda"},
		"nocuda.go":     {Decls: u.code.noDevice, Constraint: "!cuda"},
	} {
		if len(file.Decls) == 0 {
			continue
		}
		file.Header, file.Runtime = header, rtImport
		if files[name], err = file.Source(); err != nil {
			return nil, err
		}
	}
	for arch, kernels := range u.code.assembly {
		name := "vector_" + arch.Name
		if files[name+".go"], files[name+".s"], err = arch.Files(header, "kernel", rtImport, kernels); err != nil {
			return nil, err
		}
	}
	return files, nil
}
