//go:build unix

package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// editedPackage returns a user whose output is out of date and lies among files of their own, and what a run must leave.
func editedPackage(t *testing.T) (u user, want map[string]string) {
	u = newUser(t)
	u.module("example.com/k")
	u.unpack("source", "clean")
	u.write("gen/dot/mine_test.go", "package dot\n")
	u.write("gen/internal/rt/notes.txt", "mine\n")
	u.run("futgen")
	want = u.files(".")
	undo := u.edit("k.go", "func Dot(x, y []float32)", "func Old(x, y, z []float32)")
	u.run("futgen -cuda=false")
	undo()
	return u, want
}

func TestFullDiskChangesNothing(t *testing.T) {
	u, want := editedPackage(t)
	before := u.files(".")
	// A limit on the size of a file cuts a write short as a full disk does. Each lets other files through first.
	for _, blocks := range []string{"2", "8", "20"} {
		u.fails("ulimit -f "+blocks+"; futgen", "cannot write gen/")
		u.same("after a failure at "+blocks+" blocks", u.files("."), before)
	}
	u.run("futgen")
	u.same("after the next run", u.files("."), want)
}

// TestKilledRun kills the command as soon as it has begun to write. Package output tries other moments.
func TestKilledRun(t *testing.T) {
	u, want := editedPackage(t)
	before := u.files(".")
	const firstWritten = "gen/device/.device.go.futgen-tmp"
	for range 100 {
		u.try("futgen & while test ! -e " + firstWritten + " -a ! -e gen/device/device.go && kill -0 $!; do :; done; kill -9 $!; wait")
		left := u.files(".")
		for name, text := range left {
			if !strings.HasSuffix(name, ".futgen-tmp") && text != before[name] && text != want[name] {
				t.Errorf("%s is neither old nor new", name)
			}
		}
		u.run("futgen")
		repaired := u.files(".")
		maps.DeleteFunc(repaired, func(name, text string) bool { // an empty folder bears no mark of whose it is
			return text == "" && strings.HasPrefix(name, "gen/old")
		})
		if u.same("after the next run", repaired, want); !maps.Equal(left, want) {
			return
		}
		for name, text := range before { // the kill came too late
			if text != "" {
				u.write(name, text)
			}
		}
		u.run("rm -r gen/device")
	}
	t.Error("no kill met a run that was writing")
}

func TestRunsAtOnce(t *testing.T) {
	u, want := editedPackage(t)
	u.expect("for run in 1 2 3 4; do (futgen || echo failed) & done; wait", "")
	u.same("after four runs", u.files("."), want)
}

func TestGenerateAfterARename(t *testing.T) {
	u, want := editedPackage(t)
	u.fails("go generate ./...", "if go generate now misses one, run it again")
	u.same("after the run that stopped", u.files("."), want)
	u.expect("go generate ./...", "")
}

func TestNeedlessRunTouchesNothing(t *testing.T) {
	u, _ := editedPackage(t)
	u.run("futgen")
	past := time.Unix(1e9, 0)
	u.must(filepath.WalkDir(u.dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, past, past) }))
	u.run("futgen")
	for name := range u.files(".") { // a folder's time would show even a passing file
		if info, err := os.Stat(u.path(name)); err != nil || !info.ModTime().Equal(past) {
			t.Errorf("%s was touched", name)
		}
	}
}
