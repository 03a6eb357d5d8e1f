//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator/trial"
)

const allCompiled = "source compiled compiled compiled compiled"

// library writes a module that has not been generated yet, and returns the user in its folder.
func (u user) library(name string) user {
	u = u.in(name)
	u.unpack("publish", "library")
	u.edit("library.go", "MODULE", "example.com/"+name)
	u.run("go mod init example.com/" + name)
	return u
}

func (u user) app() user {
	u = u.in("app")
	u.unpack("publish", "app")
	u.run("go mod init example.com/app")
	return u
}

// withoutFutgen returns a user who has never heard of it.
func (u user) withoutFutgen() user { return u.with("PATH=" + os.Getenv("PATH")) }

func TestPublishedModules(t *testing.T) {
	// Without a GPU, gorgonia.org/cu may not have been downloaded.
	u, needs := newUser(t).withProxy().with(fmt.Sprint("WITH_CUDA=", trial.HasGPU())), "golang.org/x/sys"
	if trial.HasGPU() {
		needs += " and gorgonia.org/cu"
		u.download()
	}
	for _, name := range []string{"a", "b"} {
		author := u.library(name)
		advice := "the output needs " + needs + ", which go.mod lacks; run go mod tidy"
		author.expect("go generate ./...", advice+"\n"+advice)
		author.run("go mod tidy")
		author.expect("cd kernels; futgen -check -cuda=$WITH_CUDA", "")
		if name == "b" { // as if it had a local clone as a tool
			author.run("go mod edit -require " + futgenModule + "@v0.0.0 -replace " + futgenModule + "=../futgen -tool " + futgenCommand)
		}
		author.publish("example.com/"+name, "v1.0.0")
	}

	app := u.app().withoutFutgen()
	app.run("go mod tidy")
	if mod := app.read("go.mod"); strings.Contains(mod, "futgen") || strings.Contains(mod, "gorgonia") != trial.HasGPU() {
		t.Errorf("the program's go.mod is:\n%s", mod)
	}
	builds := func(app user) {
		app.expect("go build && ./app", allCompiled)
		app.expect("CGO_ENABLED=0 go build && ./app", allCompiled)
		app.expect("GOOS=darwin GOARCH=arm64 go build -o other && GOOS=windows GOARCH=amd64 go build -o other", "")
		if trial.HasGPU() { // with the module's own header for CUDA 13, in place of the clone's
			runtime := app.run("go list -f {{.Dir}} example.com/a/kernels/gen/internal/cuda")
			app.with("CGO_CPPFLAGS=-I" + runtime + "/compat -I" + os.Getenv("CUDA_HOME") + "/include").run("go build -tags cuda")
			app.expect("./app; FUTGEN_TRACE=1 ./app 2>&1 | grep -c launch >&2", allCompiled+" 4")
			app.expect("LD_LIBRARY_PATH= FUTGEN_DEVICE=auto ./app", allCompiled)
			app.expect("CGO_ENABLED=0 go build -tags cuda && FUTGEN_DEVICE=auto ./app", allCompiled)
		}
	}
	builds(app)
	app.run("go mod vendor")
	builds(app.with("GOPROXY=off", "GOMODCACHE="+u.path("empty")))
}

func TestWorkspace(t *testing.T) {
	u := newUser(t).withProxy().with("WITH_CUDA=false")
	a, b, app := u.library("a"), u.library("b"), u.app()
	a.with("GOWORK=off").run("go generate ./... && go mod tidy")
	want := a.generated(".")
	a.run("rm -r kernels/gen kernels/0_futgen_bridge.go internal/hidden/gen")

	u.run("go work init a b app")
	a.expect("go generate ./...", "")
	u.same("in a workspace", a.generated("."), want)
	b.run("go generate ./...")
	app.expect("go run .", allCompiled)
}

func TestAdviceToVendor(t *testing.T) {
	u := newUser(t).withProxy().in("k")
	u.unpack("source", "clean")
	u.write("os.go", "package k\n\nimport _ \"golang.org/x/sys/execabs\"\n")
	u.run("go mod init example.com/k && go mod tidy && go mod vendor")
	u.expect("futgen -cuda=false", "the output needs golang.org/x/sys, which the vendor folder lacks; run go mod vendor")
	u.expect("go mod vendor && futgen -cuda=false && go build ./...", "")
	u.expect("futgen", "the output needs gorgonia.org/cu, which go.mod lacks; run go mod tidy, then go mod vendor")
}

func TestTheOutputCompilesInTheVersionThatItAsksFor(t *testing.T) {
	u := newUser(t)
	u.write("go.mod", "module example.com/k\ngo 1.22\nrequire golang.org/x/sys v0.0.0\nreplace golang.org/x/sys => ./sys\n")
	u.unpack("source", "clean")
	u.run(`mkdir sys; cp -R "$(go -C '` + clone + `' list -f {{.Dir}} golang.org/x/sys/cpu)" sys; chmod -R u+w sys; printf 'module golang.org/x/sys\ngo 1.22\n' >sys/go.mod`)
	u.expect("futgen -cuda=false", "the output needs go 1.23, and go.mod says 1.22; run go mod edit -go=1.23, then go generate again")
	u.expect("go mod edit -go=1.23 && futgen -cuda=false && go build ./...", "")
}
