package generator

import (
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"
)

// adviseRebuild returns an error if the go command in dir is of a later release than the Go that built futgen.
// Its type checker may then misread even the standard library, and blame the source.
func adviseRebuild(dir string) error {
	cmd := exec.Command("go", "env", "GOVERSION")
	cmd.Dir = dir
	out, _ := cmd.Output() // loading has reported a go command that fails
	used, built := version.Lang(strings.TrimSpace(string(out))), version.Lang(runtime.Version())
	if built == "" || version.Compare(used, built) <= 0 {
		return nil
	}
	return fmt.Errorf("futgen was built with %s and cannot read all of %s; if the source compiles, install futgen again", built, used)
}
