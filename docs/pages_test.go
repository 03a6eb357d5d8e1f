package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var module = os.DirFS("..")

// pages are the patterns for the files of the manual.
var pages = []string{"README.md", "docs/*.md", "examples/*/README.md"}

// files returns the names, from the root of the module, that match some patterns.
func files(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := fs.Glob(module, pattern)
		if len(found) == 0 {
			t.Fatalf("no file matches %s: %v", pattern, err)
		}
		names = append(names, found...)
	}
	return names
}

// read joins the texts of the files that match some patterns.
func read(t *testing.T, patterns ...string) (all string) {
	t.Helper()
	for _, name := range files(t, patterns...) {
		text, err := fs.ReadFile(module, name)
		if err != nil {
			t.Fatal(err)
		}
		all += strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return all
}

// find returns what the group of a regular expression matches in text, sorted and each once.
func find(expression, text string) (found []string) {
	for _, match := range regexp.MustCompile("(?m)"+expression).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestLinks(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range files(t, pages...) {
		for _, link := range find(`\]\(([^):\s]+)\)`, read(t, page)) {
			name, anchor, _ := strings.Cut(link, "#")
			target := page
			if name != "" {
				target = path.Join(path.Dir(page), name)
			}
			isAnchor := func(heading string) bool {
				return anchor == strings.ToLower(strings.ReplaceAll(punctuation.ReplaceAllString(heading, ""), " ", "-"))
			}
			if _, err := fs.Stat(module, target); err != nil || anchor != "" && !slices.ContainsFunc(find(`^#+ (.*)`, read(t, target)), isAnchor) {
				t.Errorf("%s links to %s, which does not exist", page, link)
			}
		}
	}
	for _, page := range files(t, "docs/*.md") {
		if !strings.Contains(read(t, "README.md"), "]("+page+")") {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, page := range files(t, pages...) {
		for _, name := range find("`((?:\\.ci|cmd|examples|generator|ir|passes|runtimes|targets|templates)/[\\w./-]+)`", read(t, page)) {
			if _, err := fs.Stat(module, path.Clean(name)); err != nil {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
	}
}
