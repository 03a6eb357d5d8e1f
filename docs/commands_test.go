package docs

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// excused says why nothing runs a command, by its first words.
var excused = map[string]string{
	".ci/run":                        "it is what runs the others",
	"examples/bench/install-peers":   "it installs compilers, as root",
	"examples/bench/run-guest":       "it only times, and takes minutes",
	"examples/bench/run -min-":       "its outcome depends on timing",
	"go test ./generator/load -fuzz": "instrumenting takes a minute, and go test runs the seeds",
	"go test ./ir/irtext -fuzz":      "likewise",
}

var (
	separator   = regexp.MustCompile(` (?:&&|\|\|?) |; `)
	setting     = regexp.MustCompile(`^(?:\w+=(?:"[^"]*"|\S*) +)+`)
	program     = regexp.MustCompile(`^(?:(?:go|futgen|git|tar) \S|(?:\./|\.ci/|examples/\S*/|futgen-gpu/)[\w-]+(?: |$))`)
	placeholder = regexp.MustCompile(`\b(?:[A-Z]{3,}|\d+)\b`)
)

// commands splits the lines of a shell script into simple commands, without their comments and variables.
func commands(script string) (all []string) {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		line, _, _ = strings.Cut(line, "#")
		for _, command := range separator.Split(line, -1) {
			all = append(all, setting.ReplaceAllString(strings.Join(strings.Fields(command), " "), ""))
		}
	}
	return all
}

// shown returns the commands of a page: its indented blocks, and the quoted text that starts with a program.
func shown(t *testing.T, page string) []string {
	prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(read(t, page), "")
	quoted := commands(strings.Join(find("`([^`\n]+)`", prose), "\n"))
	quoted = slices.DeleteFunc(quoted, func(command string) bool {
		return !program.MatchString(command) || strings.HasPrefix(command, "examples/") && !strings.Contains(command, "/run")
	})
	blocks := commands(strings.Join(find(`\n\n((?:    .*\n)+)`, prose), ""))
	return slices.DeleteFunc(append(quoted, blocks...), func(command string) bool { return command == "" })
}

// covers reports whether one command has the words of another, in order. It may have more, which make it small or
// say where it runs, and anything in the place of a number or of a word in capitals.
func covers(run, command string) bool {
	var words []string
	for word := range strings.FieldsSeq(command) {
		words = append(words, `"?(?:\S*/)?`+placeholder.ReplaceAllString(regexp.QuoteMeta(word), `\S+`)+`"?`)
	}
	return regexp.MustCompile(`(?:^| )` + strings.Join(words, `(?: \S+)* `) + `(?: |$)`).MatchString(run)
}

func TestCommandsAreRun(t *testing.T) {
	run := commands(read(t, ".ci/run", ".ci/run-manual") + strings.Join(find(`^\$ (.*)`, read(t, "cmd/futgen/testdata/*.ct")), "\n"))
	run = append(run, commands(strings.Join(find("\\.(?:run|expect|generates)\\([\"`](.*?)[\"`][,)]", read(t, "cmd/futgen/*_test.go")), "\n"))...)
	used := map[string]bool{}
	for _, page := range files(t, pages...) {
		for _, command := range shown(t, page) {
			ok := slices.ContainsFunc(run, func(other string) bool { return covers(other, command) })
			for start := range excused {
				if !ok && strings.HasPrefix(command, start) {
					ok, used[start] = true, true
				}
			}
			if !ok {
				t.Errorf("%s shows a command that nothing runs; add it to .ci/run-manual:\n\t%s", page, command)
			}
		}
	}
	for start := range excused {
		if !used[start] {
			t.Errorf("no command needs the excuse for %s", start)
		}
	}
}
