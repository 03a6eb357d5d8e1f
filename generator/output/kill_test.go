package output

import (
	"bufio"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// version returns one of two outputs, which differ in their files and in what those hold.
func version(tree *Tree, v int) map[string]string {
	text := strings.Repeat(fmt.Sprintln("// version", v), 3000)
	files := map[string]string{fmt.Sprintf("0_futgen_bridge%d.go", v): SharedHeader + "\n" + text, "gen/internal/rt/rt.go": SharedHeader + "\n" + text}
	for _, name := range []string{"both/a.go", "both/internal/kernel/k.s", fmt.Sprintf("only%d/internal/kernel/k.cu", v)} {
		files["gen/"+name] = tree.Header("f.go") + "\n" + text
	}
	return files
}

// rootVariable tells a child process of these tests where to write.
const rootVariable = "FUTGEN_TEST_OUTPUT_ROOT"

// alternate is the child process, which changes the output back and forth.
func alternate(d disk, rounds int) {
	tree, err := NewTree(d.root, filepath.Join(d.root, "gen"))
	d.must(err)
	fmt.Println("started")
	for round := range rounds {
		unlock, err := tree.LockSource()
		d.must(err)
		d.must(tree.Apply(d.changes(tree, version(tree, round%2))))
		unlock()
	}
}

func (d disk) child() *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+d.Name()+"$")
	cmd.Env = append(cmd.Environ(), rootVariable+"="+d.root)
	return cmd
}

func TestKillLeavesWholeFilesAndTheNextRunRepairs(t *testing.T) {
	if root := os.Getenv(rootVariable); root != "" {
		alternate(disk{t, root}, 100_000)
		return
	}
	d := disk{t, t.TempDir()}
	tree := d.tree(".")
	versions := []map[string]string{version(tree, 0), version(tree, 1)}
	d.write("gen/both/mine_test.go", "package both")
	d.write("gen/both/a.go.orig", versions[0]["gen/both/a.go"])
	d.must(tree.Apply(d.changes(tree, versions[0])))
	want, interrupted := d.snapshot(), 0
	for kills := 0; kills < 40 || interrupted < 10; kills++ {
		if kills == 2000 {
			t.Fatal("hardly any kill met a run that was writing")
		}
		cmd := d.child()
		out, err := cmd.StdoutPipe()
		d.must(err)
		d.must(cmd.Start())
		bufio.NewScanner(out).Scan()
		time.Sleep(rand.N(5 * time.Millisecond))
		d.must(cmd.Process.Kill())
		cmd.Wait()
		for name, text := range d.snapshot() {
			if (versions[0][name] != "" || versions[1][name] != "") && (text == "" || text != versions[0][name] && text != versions[1][name]) {
				t.Fatalf("%s is half written", name)
			}
		}
		if len(tree.leftovers()) > 0 {
			interrupted++
		}
		unlock, err := tree.LockSource() // the dead do not hold it
		d.must(err)
		d.must(tree.Apply(d.changes(tree, versions[0])))
		unlock()
		got := d.snapshot()
		for _, folder := range []string{"gen/only1", "gen/only1/internal", "gen/only1/internal/kernel"} {
			delete(got, folder) // an empty folder bears no mark of whose it is
		}
		if !maps.Equal(got, want) {
			t.Fatalf("after a repair there are %d files and folders, not %d", len(got), len(want))
		}
	}
}

func TestRunsAtOnceTakeTurns(t *testing.T) {
	if root := os.Getenv(rootVariable); root != "" {
		alternate(disk{t, root}, 30)
		return
	}
	d := disk{t, t.TempDir()}
	tree := d.tree(".")
	failures := make(chan string)
	for range 3 {
		go func() {
			out, err := d.child().CombinedOutput()
			if err == nil {
				out = nil
			}
			failures <- string(out)
		}()
	}
	for range 3 {
		if failure := <-failures; failure != "" {
			t.Error(failure)
		}
	}
	if changes := d.changes(tree, version(tree, 1)); len(changes)+len(tree.leftovers()) > 0 {
		t.Errorf("%d files are wrong, and these are left: %q", len(changes), tree.leftovers())
	}
}
