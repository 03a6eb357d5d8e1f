package load

import (
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func writeArchive(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule example.com/m\ngo 1.26\n" + archive)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func loadArchive(t *testing.T, archive string) *Package {
	t.Helper()
	dir := writeArchive(t, archive)
	pkg, err := Load(Config{Dir: dir, Out: filepath.Join(dir, "gen")})
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// In this package, a name starts with "same" exactly if what it names is the same on all 64-bit platforms.
const platformArchive = `
-- m.go --
package m

import (
	"image"
	"math"
	"math/bits"
	"os"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"example.com/m/dep"
)

//futgen:entry
func sameEntry() {}

const (
	samePi, sameBits, sameSecond = math.Pi, bits.UintSize, time.Second
	sameSize, sameDep            = unsafe.Sizeof(sameStruct{}), dep.Plain
	system, separator, flag      = runtime.GOOS, os.PathSeparator, syscall.O_CREAT
	derived                      = lanes + iota
	repeated
	size, fromDep = unsafe.Sizeof(holder{}), dep.Derived
	tagged        = debug
)

type (
	sameStruct struct {
		image.Point
		next *holder
	}
	holder  struct{ _ [lanes]int }
	stat    syscall.Stat_t
	renamed word
	wrapped (word)

	sameCount dep.Count
	depReal   dep.Real
	depCell   dep.Cell
)

const sameInVaryingPackage, twiceDerived, fromAfar = dep.Tau, dep.Twice, dep.Lanes

var inferred = samples()

func takesRows([][lanes]int)        {}
func makesArray() int               { var a [lanes]int; return len(a) }
func infersFromFunction()           { _ = samples() }
func infersFromVariable()           { _ = inferred }
func infersFromField(b *buffer)     { _ = b.data }
func infersFromDependency()         { _ = dep.Table() }
func infersFromItsField(c dep.Cell) { _ = c.Rows }
func sameTypesEverywhere(b *buffer) { _, _, _ = b.size, cores(1), dep.Count(limit) }
-- m_amd64.go --
package m

const lanes = 8

type word uint64

func kernel() {}
-- unix.go --
//go:build unix

package m

//futgen:entry
func sameBesideIt() {}

func sameHelper() {}

func clear() {}

var sameVariable sameCell

type sameCell float32

func (*sameCell) same() {}

func (sameStruct) Add() {}
-- fast.go --
//go:build !debug

package m

const debug = false

func check() {}

func sameWithoutVariant() {}

func samples() []float32 { return nil }

func cores(a int) (n int) { return 1 }

var limit = 1

type buffer struct {
	data []float32
	size int
}
-- debug.go --
//go:build debug

package m

const debug = true

func check() { panic(0) }

func samples() []float64 { return nil }

func cores(int) int { return 2 }

var limit = 2

type buffer struct {
	data []float64
	size int
}
-- old.go --
//go:build go1.21

package m

func sharesVariables() {}
-- cgo.go --
package m

import "C"

func callsC() { C.f() }
-- dep/plain.go --
package dep

import "example.com/m/far"

const Plain, Tau, Twice, Lanes = 1, 6.28, !Derived, far.Lanes

type (
	Count int
	Real  far.Real
	Cell  struct {
		pad  [Lanes]byte
		Rows [][Lanes]int
	}
)

func Table() *[Lanes]int { return nil }
-- far/far_amd64.go --
package far

const Lanes = 8

type Real float32
-- far/far_arm64.go --
package far

const Lanes = 4

type Real float64
-- dep/derived.go --
package dep

import "runtime"

const Derived = runtime.GOARCH == "amd64"
`

func TestWhatDiffersBetweenPlatforms(t *testing.T) {
	pkg := loadArchive(t, platformArchive)
	for _, name := range pkg.Types.Scope().Names() {
		obj := pkg.Types.Scope().Lookup(name)
		same := pkg.Portable(obj)
		if fn, ok := obj.(*types.Func); ok {
			same = pkg.Decl(fn) != nil
		}
		if same != strings.HasPrefix(name, "same") {
			t.Errorf("%s is taken to be the same everywhere: %t", name, same)
		}
	}
	for fn := range pkg.funcs {
		if same := pkg.Decl(fn) != nil; fn.Signature().Recv() != nil && same != (fn.Name() == "same") {
			t.Errorf("%s is taken to be the same everywhere: %t", fn, same)
		}
	}
}

func TestWordSizeIsFollowedIntoOtherPackages(t *testing.T) {
	pkg := loadArchive(t, `-- m.go --
package m

import "example.com/m/dep"

//futgen:entry
func F() {}

const fixed, bits = dep.Fixed, dep.Bits
-- dep/dep.go --
package dep

import "math/bits"

const Fixed, Bits = 64, bits.UintSize
`)
	for name, want := range map[string]bool{"fixed": true, "bits": false} {
		if got := pkg.FixedValue(pkg.Types.Scope().Lookup(name).(*types.Const)); got != want {
			t.Errorf("%s is taken to be the same on 32-bit platforms: %t", name, got)
		}
	}
}

func TestOutputFolderMustBeImportable(t *testing.T) {
	dir := writeArchive(t, "-- dot/dot.go --\npackage dot\n//futgen:entry\nfunc Dot() {}\n-- other/go.mod --\nmodule other\n")
	for out, want := range map[string]string{"other/gen": "example.com/m/other holds another module", ".": "the source's own folder"} {
		if _, err := Load(Config{Dir: filepath.Join(dir, "dot"), Out: filepath.Join(dir, out)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error for %s is %v, and lacks %q", out, err, want)
		}
	}
}

func TestDirectivesFindTheirStatements(t *testing.T) {
	const source = `package m

//futgen:entry package=p exact // a remark
func F(n int) {
	//futgen:parallel
	// A comment may come between.
	//futgen:exact
above:
	for range n {
		continue above
	}
below:
	//futgen:independent
	for range n {
		continue below
	}
	switch n {
	case 1:
		//futgen:sequential
		for range n {
		}
	case 2:
		//futgen:sequential_outer
		if n > 0 {
			for range n {
				for range n {
				}
			}
		}
	}
}
`
	want := map[int]Directives{
		9:  {Parallel: true, Exact: true},
		14: {Independent: true},
		20: {Sequential: true},
		24: {SequentialOuter: true},
		25: {SequentialOuter: true},
	}
	for _, text := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")} {
		pkg := loadArchive(t, "-- m.go --\n"+text)
		entry := pkg.Entries[0]
		if !entry.Exact || entry.Package != "p" {
			t.Errorf("the entry is %+v", entry)
		}
		for n := range ast.Preorder(entry.Decl) {
			if _, isIf := n.(*ast.IfStmt); isIf || IsLoop(n) {
				if pos, got := pkg.Position(n.Pos()), pkg.Directives(n.(ast.Stmt)); got != want[pos.Line] {
					t.Errorf("%s has %+v, want %+v", pos, got, want[pos.Line])
				}
			}
		}
	}
}
