//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain makes this binary the command itself, when it is called by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "futgen" {
		main()
	}
	os.Exit(m.Run())
}

// Both are absolute, since the transcripts change the working folder.
var (
	clone, _    = filepath.Abs("../..")
	archives, _ = filepath.Abs("testdata")
)

// With -trimpath, the build cache serves each new folder.
const goFlags = "-trimpath -buildvcs=false"

// A user types commands in a folder, with futgen on the path and no network.
type user struct {
	*testing.T
	dir   string
	env   []string
	proxy string // the folder of their module proxy, if they have one
}

func newUser(t *testing.T) user {
	t.Parallel()
	u := user{T: t, dir: t.TempDir()}
	self, err := os.Executable()
	u.must(err)
	bin := t.TempDir()
	u.must(os.Symlink(self, filepath.Join(bin, "futgen")))
	return u.with("PATH="+bin+":"+os.Getenv("PATH"), "GOFLAGS="+goFlags, "GOPROXY=off", "GOWORK=")
}

func (u user) with(env ...string) user {
	u.env = append(u.env[:len(u.env):len(u.env)], env...)
	return u
}

// in returns the user in another folder, which it makes if need be.
func (u user) in(folder string) user {
	u.dir = u.path(folder)
	u.must(os.MkdirAll(u.dir, 0o777))
	return u
}

func (u user) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(u.dir, name)
}

func (u user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) try(line string) (output string, err error) {
	cmd := exec.Command("sh", "-ec", line)
	cmd.Dir = u.dir
	cmd.Env = append(cmd.Environ(), u.env...)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// run returns the output of a line of shell that must succeed.
func (u user) run(line string) string {
	u.Helper()
	out, err := u.try(line)
	if err != nil {
		u.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

// expect runs a line that must succeed, and print exactly want.
func (u user) expect(line, want string) {
	u.Helper()
	if got := u.run(line); got != want {
		u.Errorf("%s printed:\n%s\nand not:\n%s", line, got, want)
	}
}

// fails runs a line that must fail, and say why.
func (u user) fails(line, why string) {
	u.Helper()
	if out, err := u.try(line); err == nil || !strings.Contains(out, why) {
		u.Errorf("%s should fail with %q, but ended with %v:\n%s", line, why, err, out)
	}
}

func (u user) read(name string) string {
	u.Helper()
	text, err := os.ReadFile(u.path(name))
	u.must(err)
	return string(text)
}

func (u user) write(name, text string) {
	u.Helper()
	u.must(os.MkdirAll(filepath.Dir(u.path(name)), 0o777))
	u.must(os.WriteFile(u.path(name), []byte(text), 0o666))
}

// edit replaces some text in a file, until the returned function is called.
func (u user) edit(name, from, to string) (undo func()) {
	u.Helper()
	text := u.read(name)
	if !strings.Contains(text, from) {
		u.Fatalf("%s lacks %q", name, from)
	}
	u.write(name, strings.ReplaceAll(text, from, to))
	return func() { u.write(name, text) }
}

// unpack copies one folder of an archive in testdata.
func (u user) unpack(archive, folder string) {
	u.Helper()
	u.must(unpack(filepath.Join(archives, archive+".txtar"), folder, u.dir))
}

// module makes the folder a module that requires what futgen's own does, all of which has been downloaded.
func (u user) module(path string) {
	u.Helper()
	u.must(makeModule(clone, path, u.dir))
}

// files returns the text of every file below a folder, and "" for every folder.
func (u user) files(folder string) map[string]string {
	u.Helper()
	files := map[string]string{}
	u.must(fs.WalkDir(os.DirFS(u.path(folder)), ".", func(path string, entry fs.DirEntry, err error) error {
		if files[path] = ""; err == nil && !entry.IsDir() {
			files[path] = u.read(filepath.Join(folder, path))
		}
		return err
	}))
	return files
}

// same fails unless two sets of files are equal.
func (u user) same(when string, got, want map[string]string) {
	u.Helper()
	for name := range got {
		if text, ok := want[name]; !ok || text != got[name] {
			u.Errorf("%s, %s is new or differs", when, name)
		}
	}
	for name := range want {
		if _, ok := got[name]; !ok {
			u.Errorf("%s, %s is missing", when, name)
		}
	}
}
