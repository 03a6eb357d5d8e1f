//go:build unix

package main

import (
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// withProxy returns a user with an empty module cache, and a module proxy in the folder proxy. What that lacks is
// served from the machine's module cache, so nothing is asked of the network.
func (u user) withProxy() user {
	downloads := filepath.Join(u.run("go env GOMODCACHE"), "cache", "download")
	u.proxy = u.path("proxy")
	for _, path := range []string{"golang.org/x/sys", "gorgonia.org/cu"} { // the latest is the one that has been downloaded
		version := u.in(clone).run("awk '$1 == \"" + path + "\" { print $2 }' go.mod")
		u.list(module.Version{Path: path, Version: version})
	}
	return u.with(
		fmt.Sprintf("GOPROXY=%s,%s", &url.URL{Scheme: "file", Path: u.proxy}, &url.URL{Scheme: "file", Path: downloads}),
		"GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=none", "GOMODCACHE="+u.path("cache"), "GOFLAGS="+goFlags+" -modcacherw",
	)
}

// download fills the machine's module cache with all that futgen's requirements need, by the machine's own settings.
func (u user) download() {
	u.Helper()
	user{T: u.T, dir: clone}.run("go mod tidy -diff")
}

// list makes a version the only one that the proxy knows of, and returns the start of its files' names.
func (u user) list(m module.Version) (stem string) {
	folder := filepath.Join(u.proxy, m.Path, "@v")
	u.write(filepath.Join(folder, "list"), m.Version+"\n")
	u.write(filepath.Join(folder, m.Version+".info"), fmt.Sprintf(`{"Version": %q}`, m.Version))
	return filepath.Join(folder, m.Version)
}

// publish puts the module in the current folder on the proxy.
func (u user) publish(path, version string) {
	u.Helper()
	m := module.Version{Path: path, Version: version}
	var archive bytes.Buffer
	u.must(zip.CreateFromDir(&archive, m, u.dir))
	stem := u.list(m)
	u.write(stem+".mod", u.read("go.mod"))
	u.write(stem+".zip", archive.String())
}
