//go:build unix

package main

import (
	goversion "go/version"
	"os"
	"runtime"
	"strings"
	"testing"
)

const (
	futgenModule  = "github.com/futgen/futgen"
	futgenCommand = futgenModule + "/cmd/futgen"
)

// newInstaller returns a user without futgen, and the output that any futgen must give for the clean package.
// Its tests compile futgen anew, which takes a minute or so, and they need git.
func newInstaller(t *testing.T) (u user, want map[string]string) {
	if os.Getenv("FUTGEN_TEST_INSTALL") == "" {
		t.Skip("FUTGEN_TEST_INSTALL is not set")
	}
	u = newUser(t)
	u.download()
	reference := u.in("reference")
	reference.module("example.com/k")
	reference.unpack("source", "clean")
	reference.run("futgen")
	return u.with("GOBIN="+u.path("bin"), "PATH="+u.path("bin")+":"+os.Getenv("PATH")), reference.generated(".")
}

// cloned makes a repository of the working tree, and returns the user in a clone of that.
func (u user) cloned() user {
	origin := u.in("origin")
	u.in(clone).with("ORIGIN=" + origin.dir).run(`git ls-files -z -co --exclude-standard | tar -c --null -T - --ignore-failed-read | tar -x -C "$ORIGIN"`)
	origin.run("git init -q && git add -A && git -c user.name=user -c user.email=user@example.com commit -q -m all")
	u.run("git clone -q origin futgen")
	return u.in("futgen")
}

// generates fails unless a command, in a go:generate line, writes want. The module is first prepared by a line of shell.
func (u user) generates(prepare, command string, want map[string]string) {
	u.Helper()
	u.unpack("source", "clean")
	u.edit("k.go", "//go:generate futgen", "//go:generate "+command)
	u.run("go mod init example.com/k && " + prepare)
	u.run("go generate ./... && go mod tidy && go build ./...")
	u.same("with "+command, u.generated("."), want)
}

// untrimmed builds as go tool does, whatever GOFLAGS says, so that a binary and a tool share their packages.
const untrimmed = "GOFLAGS=-modcacherw"

func TestInstallFromAModuleZip(t *testing.T) {
	u, want := newInstaller(t)
	u = u.withProxy().with(untrimmed)
	u.cloned().publish(futgenModule, "v0.1.0")
	version := "futgen v0.1.0 " + u.run("go env GOVERSION")

	u.run("go install github.com/futgen/futgen/cmd/futgen@v0.1.0")
	u.expect("futgen -version", version)
	u.in("binary").generates("true", "futgen", want)

	tool := u.in("tool").withoutFutgen()
	tool.generates("go get -tool github.com/futgen/futgen/cmd/futgen@v0.1.0", "go tool futgen", want)
	tool.expect("go tool futgen -version", version)
	tool.expect("go tool futgen -check", "")
}

func TestInstallFromAClone(t *testing.T) {
	u, want := newInstaller(t)
	u = u.withProxy().with(untrimmed, "GOMODCACHE="+u.run("go env GOMODCACHE")) // whose packages have been compiled
	futgen := u.cloned()

	futgen.run("go install ./cmd/futgen")
	if version := u.run("futgen -version"); !strings.Contains(version, futgen.run("git rev-parse HEAD")[:12]) {
		t.Errorf("%q does not name the commit", version)
	}
	u.in("binary").generates("true", "futgen", want)

	tool := u.in("tool").withoutFutgen()
	tool.generates("go mod edit -require "+futgenModule+"@v0.0.0 -replace "+futgenModule+"=../futgen -tool "+futgenCommand+" && go mod tidy", "go tool futgen", want)
}

// TestNextGo needs the root folder of Go 1.27 in FUTGEN_TEST_NEXT_GO.
func TestNextGo(t *testing.T) {
	root := os.Getenv("FUTGEN_TEST_NEXT_GO")
	if root == "" {
		t.Skip("FUTGEN_TEST_NEXT_GO is not set")
	}
	u := newUser(t)
	u = u.with("PATH="+u.path("bin")+":"+root+"/bin:"+u.run("echo $PATH"), "GOROOT="+root, "GOBIN="+u.path("bin"))
	m := u.in("m")
	m.module("example.com/m")
	m.unpack("source", "awkward")
	m.write("k/random.go", "package k\n\nimport \"math/rand/v2\"\n\nvar _ = rand.Int\n") // which has generic methods
	if goversion.Lang(runtime.Version()) == "go1.26" {
		m.fails("go generate ./k", "futgen was built with go1.26 and cannot read all of go1.27")
	}

	u.in(clone).run("go install ./cmd/futgen")
	m.run("futgen -version | grep go1.27 && go mod edit -go=1.27.0")
	m.expect("cd k && futgen && cd .. && go vet ./k/gen/... && go run .", "true true true")
}
