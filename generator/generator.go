// Package generator drives one run of futgen: it loads a package, compiles its entries, and brings the output up to date.
package generator

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/output"
	"github.com/futgen/futgen/generator/rewrite"
	"github.com/futgen/futgen/ir"
)

// Options are the settings of a run.
type Options struct {
	Dir      string    // the source package's folder
	Out      string    // the output folder, relative to Dir unless it is absolute
	Tags     string    // build tags for loading the source
	NoCUDA   bool      // write no CUDA variant
	Check    bool      // write nothing, and fail if the output is not current
	Explain  bool      // report what became of each loop
	Dump     string    // report the IR after this pass
	Report   io.Writer // receives what Explain and Dump ask for, and a line for each entry that gains nothing
	Terminal io.Writer // unless it is nil, shows how far a long run has come

	Generating bool // go generate has started the run

	Miniature bool      // for tests: see compile.Options
	Notes     *[]string // for tests: receives the compiler's notes, before package explain has merged them
}

// Passes returns the names that Options.Dump accepts.
func Passes() []string { return compile.Passes() }

// Run generates the packages for the entries in opts.Dir. After an error the output is as it was.
func Run(opts Options) error {
	if opts.Dump != "" && !slices.Contains(Passes(), opts.Dump) {
		return fmt.Errorf("there is no pass %s; -dump list names them", opts.Dump)
	}
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return err
	}
	out := filepath.Clean(opts.Out)
	if !filepath.IsAbs(out) {
		out = filepath.Join(dir, out)
	}
	tree, err := output.NewTree(dir, out)
	if err != nil {
		return err
	}
	progress := showProgress(opts.Terminal)
	defer progress.stop()
	progress.say("waiting for another run")
	unlock, err := tree.LockSource()
	if err != nil {
		return err
	}
	defer unlock()
	progress.say("loading the package")
	pkg, err := load.Load(load.Config{Dir: dir, Out: out, Tags: opts.Tags, Ignore: tree.Bridges(), Prefix: output.SourcePrefix})
	if err != nil {
		return errors.Join(err, adviseRebuild(dir))
	}
	r := &run{Options: opts, pkg: pkg, tree: tree, rewriter: rewrite.New(pkg), progress: progress}
	r.Dir, r.Out = dir, out
	jobs := r.compileEntries()
	if err := r.report(jobs); err != nil {
		return err
	}
	progress.say("putting the output together")
	files, err := r.assemble(jobs)
	if err != nil {
		return err
	}
	if err := r.update(files); err != nil {
		return err
	}
	return errors.Join(r.summarise(jobs), r.adviseTidy(files))
}

// A run is one call of Run, with absolute paths.
type run struct {
	Options
	pkg      *load.Package
	tree     *output.Tree
	rewriter *rewrite.Rewriter
	progress *progress
	finished atomic.Int64 // entries
}

// A job is the compilation of one entry.
type job struct {
	entry   *load.Entry
	header  string
	plan    *rewrite.Plan
	kernel  map[string][]byte
	inexact bool // its kernels regroup floats or approximate functions
	dump    bytes.Buffer
	err     error
}

// compileEntries compiles the entries side by side. The jobs are in the order of the source.
func (r *run) compileEntries() (jobs []*job) {
	var group sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, entry := range r.pkg.Entries {
		j := &job{entry: entry, header: r.tree.Header(r.pkg.Position(entry.Decl.Pos()).File)}
		jobs = append(jobs, j)
		slots <- struct{}{}
		group.Go(func() {
			j.err = r.guarded(entry, func() error { return r.compile(j) })
			r.finished.Add(1)
			<-slots
		})
	}
	group.Wait()
	return jobs
}

func (r *run) compile(j *job) (err error) {
	reached := func(pos ir.Pos) {
		r.progress.say("%d of %d entries done; compiling %s at %s", r.finished.Load(), len(r.pkg.Entries), j.entry.Func.Name(), pos)
	}
	unit := compile.NewUnit(r.pkg, j.entry.Func.Name(), compile.Options{Dump: r.Dump, DumpTo: &j.dump, NoCUDA: r.NoCUDA, Miniature: r.Miniature, Reached: reached})
	if j.plan, err = r.rewriter.Plan(j.entry, unit); err != nil {
		return err
	}
	j.plan.OnDevice, j.inexact = !r.NoCUDA, unit.Inexact()
	if why := j.plan.Unchecked(); why != "" && strings.Contains(r.Tags, rewrite.CheckTag) {
		text := fmt.Sprintf("%s does not check %s: %s", rewrite.CheckTag, j.entry.Func.Name(), why)
		j.plan.Notes = append(j.plan.Notes, compile.Note{Pos: r.pkg.Position(j.entry.Decl.Pos()), Text: text})
	}
	if err := j.derive(unit); err != nil {
		return err
	}
	j.kernel, err = unit.Files(j.header, r.pkg.OutPath+"/"+rewrite.RuntimeFolder)
	return err
}

// derive adds the entry's derivatives to its plan.
func (j *job) derive(unit *compile.Unit) error {
	var refusals load.Diagnostics
	explained := unit.Notes()
	for _, asked := range j.entry.Derivatives {
		d, err := unit.Derive(j.entry, asked)
		if errs, ok := errors.AsType[load.Diagnostics](err); ok {
			refusals = append(refusals, errs...)
		} else if err != nil {
			return err
		}
		j.plan.Derivatives = append(j.plan.Derivatives, d)
	}
	j.plan.Notes = append(j.plan.Notes, slices.DeleteFunc(unit.Notes(), func(n compile.Note) bool { return slices.Contains(explained, n) })...)
	return refusals.Err()
}

// guarded runs f, and turns a panic into an error that names the entry.
func (r *run) guarded(entry *load.Entry, f func() error) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("%s: internal error while generating %s: %v\n%s", r.pkg.Position(entry.Decl.Pos()), entry.Func.Name(), crash, debug.Stack())
		}
	}()
	return f()
}

// update makes the output on disk equal to files, or under Check says how it differs.
func (r *run) update(files map[string][]byte) error {
	unlock, err := r.tree.LockOutput(r.pkg.Root)
	if err != nil {
		return err
	}
	defer unlock()
	changes, err := r.tree.Changes(files)
	if err != nil {
		return err
	}
	if !r.Check {
		if err := r.tree.Apply(changes); err != nil {
			return err
		}
		return r.adviseRerun(changes)
	}
	var stale []error
	for _, change := range changes {
		stale = append(stale, errors.New(r.tree.Describe(change)))
	}
	if len(stale) > 0 {
		stale = append(stale, errors.New("the output is not current; run go generate"))
	}
	return errors.Join(stale...)
}
