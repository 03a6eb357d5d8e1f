package trial

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	wantComment  = regexp.MustCompile(`^// want (.+)`)
	quoted       = regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*"`)
	callComment  = regexp.MustCompile(`^// call\b([^:]*):(.*;)?(.*)`)
	entryComment = regexp.MustCompile(`^//futgen:entry\b(?:.* package=(\w+))?`)
)

// A want is a pattern for the notes about a line.
type want struct {
	line    string // as file:line:
	pattern *regexp.Regexp
}

func (w want) matches(note string) bool {
	rest, ok := strings.CutPrefix(note, w.line)
	_, text, _ := strings.Cut(rest, " ")
	return ok && w.pattern.MatchString(text)
}

// CheckWants compares the notes with the want comments.
func (c *Case) CheckWants() error {
	var errs []error
	for _, note := range c.Notes {
		if !slices.ContainsFunc(c.wants, func(w want) bool { return w.matches(note) }) {
			errs = append(errs, fmt.Errorf("unwanted: %s", note))
		}
	}
	for _, w := range c.wants {
		if !slices.ContainsFunc(c.Notes, w.matches) {
			errs = append(errs, fmt.Errorf("%s no note matches %#q", w.line, w.pattern))
		}
	}
	return errors.Join(errs...)
}

// readComments finds the wants and calls of the package name.
func (c *Case) readComments(name string, source fs.FS) error {
	files, err := fs.Glob(source, "*.go")
	errs, fset := []error{err}, token.NewFileSet()
	line := func(n ast.Node) string {
		at := fset.Position(n.Pos())
		return fmt.Sprintf("%s:%d:", at.Filename, at.Line)
	}
	for _, file := range files {
		text, err := fs.ReadFile(source, file)
		if err != nil {
			return err
		}
		syntax, err := parser.ParseFile(fset, file, text, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, group := range syntax.Comments {
			for _, comment := range group.List {
				errs = append(errs, c.readWant(comment.Text, line(comment)))
			}
		}
		for _, decl := range syntax.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Doc != nil {
				errs = append(errs, c.readCalls(name, f, line))
			}
		}
	}
	return errors.Join(errs...)
}

func (c *Case) readWant(comment, line string) error {
	for _, literal := range quoted.FindAllString(wantComment.FindString(comment), -1) {
		text, badLiteral := strconv.Unquote(literal)
		pattern, badPattern := regexp.Compile(text)
		if err := errors.Join(badLiteral, badPattern); err != nil {
			return fmt.Errorf("%s %w", line, err)
		}
		c.wants = append(c.wants, want{line, pattern})
	}
	return nil
}

func (c *Case) readCalls(name string, f *ast.FuncDecl, line func(ast.Node) string) error {
	entry := Call{Entry: f.Name.Name, pkg: name, source: f.Name.Name}
	if f.Recv != nil {
		entry.source = "(" + types.ExprString(f.Recv.List[0].Type) + ")." + f.Name.Name
	}
	for _, comment := range f.Doc.List {
		if match := entryComment.FindStringSubmatch(comment.Text); match != nil {
			if entry.folder = match[1]; entry.folder == "" {
				entry.folder = strings.ToLower(f.Name.Name)
			}
		}
	}
	before := len(c.Calls)
	for _, comment := range f.Doc.List {
		match := callComment.FindStringSubmatch(comment.Text)
		if match == nil {
			continue
		}
		call := entry
		call.line, call.setup, call.args = name+"/"+line(comment), match[2], match[3]
		for word := range strings.FieldsSeq(match[1]) {
			switch {
			case word[0] == '[':
				call.typeArgs = word
			case suffixes[word] != "":
				if call.derivative = derivativeOf(f, entry.folder, word); call.derivative == "" {
					return fmt.Errorf("%s the entry has no //futgen:%s", call.line, word)
				}
			case claims[word] == nil:
				return fmt.Errorf("%s there is no claim %s", call.line, word)
			default:
				call.claims = append(call.claims, word)
			}
		}
		c.Calls = append(c.Calls, &call)
	}
	if isEntry, isCalled := entry.folder != "", len(c.Calls) > before; isEntry != isCalled {
		return fmt.Errorf("%s an entry needs call lines, and call lines need an entry", line(f))
	}
	return nil
}
