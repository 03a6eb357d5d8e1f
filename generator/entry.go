package generator

import (
	"path/filepath"
	"strings"

	"github.com/futgen/futgen/generator/output"
	"github.com/futgen/futgen/generator/rewrite"
)

// writeEntry adds the files of a compiled entry, apart from its kernels.
func (r *run) writeEntry(j *job, files map[string][]byte) error {
	folder := filepath.Join(r.Out, j.entry.Package)
	// Without underscores, no ending such as _js or _test constrains the file.
	name, prefix, header := strings.ToLower(strings.ReplaceAll(j.entry.Package, "_", ""))+".go", folder+string(filepath.Separator), j.header
	if j.entry.InPlace { // the files are then found and owned as the bridge is
		name, prefix, header = "entry.go", filepath.Join(r.Dir, output.SourcePrefix+j.entry.Package+"_"), output.SharedHeader
	}
	checks, err := r.rewriter.WriteChecks(j.plan, j.inexact, j.header, header)
	if err != nil {
		return err
	}
	for name, text := range checks.Beside {
		files[prefix+name] = text
	}
	for name, text := range checks.Below {
		files[filepath.Join(folder, name)] = text
	}
	if files[prefix+name], err = r.rewriter.Write(j.plan, header); err != nil {
		return err
	}
	assertions, err := r.rewriter.WriteStaleFile(j.plan, header)
	if assertions != nil {
		files[prefix+rewrite.StaleFile] = assertions
	}
	if err == nil && j.entry.InPlace && len(j.kernel) > 0 {
		files[filepath.Join(folder, rewrite.KernelFolder(j.entry), "operands.go")], err = r.rewriter.Operands(j.header)
	}
	if err == nil && j.entry.InPlace && len(j.entry.Derivatives) > 0 {
		files[filepath.Join(folder, rewrite.KernelFolder(j.entry), "shadow.go")], err = r.rewriter.Shadows(j.header)
	}
	return err
}
