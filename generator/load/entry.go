package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// addEntry records decl as an entry with the options of d.
func (l *loader) addEntry(decl *ast.FuncDecl, d directive) {
	name := decl.Name.Name
	first, size := utf8.DecodeRuneInString(name)
	e := &Entry{Decl: decl, Name: string(unicode.ToUpper(first)) + name[size:], Package: strings.ToLower(name)}
	var seen []string
	var folder string
	for _, arg := range d.args {
		option, value, _ := strings.Cut(arg, "=")
		switch {
		case slices.Contains(seen, option):
			l.errorf(d.Pos(), "option %s is given twice", option)
		case arg == "exact":
			e.Exact = true
		case option == "exact":
			l.errorf(d.Pos(), "option exact takes no value")
		case option == "package" && value != "":
			folder = value
		case option == "package":
			l.errorf(d.Pos(), "option package needs a name: package=NAME")
		case option == "as":
			l.place(e, value, d)
		default:
			l.errorf(d.Pos(), "unknown option %s of //futgen:entry%s", arg, suggest(option, "", []string{"as", "exact", "package"}))
		}
		seen = append(seen, option)
	}
	e.Package = cmp.Or(folder, e.Package)
	switch {
	case slices.ContainsFunc(l.Entries, func(other *Entry) bool { return other.Decl == decl }):
		l.errorf(d.Pos(), "%s is already an entry; put all options on one //futgen:entry line", name)
	case decl.Body == nil:
		l.errorf(decl.Name.Pos(), "entry %s has no body", name)
	case name == "init" && decl.Recv == nil:
		l.errorf(decl.Name.Pos(), "init cannot be an entry, because nothing can call it")
	case !token.IsExported(e.Name) && (!e.InPlace || name == "_"):
		l.errorf(decl.Name.Pos(), "entry %s cannot be exported; start its name with a letter that has an upper case", name)
	default:
		l.Entries = append(l.Entries, e)
	}
}

// checkEntryNames reports the entries whose packages could not be built or imported.
func (l *loader) checkEntryNames() {
	folders := map[string]*Entry{} // in lower case, as some file systems see them
	for _, e := range l.Entries {
		folder := strings.ToLower(e.Package)
		why := unusable(e.Package)
		if e.InPlace && token.IsKeyword(e.Package) { // only a folder gets the name
			why = ""
		}
		if !e.InPlace && filepath.Join(l.config.Out, e.Package) == l.config.Dir {
			why = "that is the source's own folder"
		}
		if other := folders[folder]; why == "" && other != nil {
			why = "the entry at " + l.Position(other.Decl.Name.Pos()).String() + " has that name"
		}
		if why != "" {
			l.errorf(e.Decl.Name.Pos(), "the package for %s cannot be named %s: %s; choose a name with //futgen:entry package=NAME", e.Decl.Name.Name, e.Package, why)
			continue
		}
		folders[folder] = e
	}
}

var (
	plainName     = regexp.MustCompile(`^[A-Za-z]\w*$`)
	windowsDevice = regexp.MustCompile(`^(?i:con|prn|aux|nul|com[1-9]|lpt[1-9])$`)
)

// unusable says why name cannot be both a package's name and its folder's, if it cannot.
func unusable(name string) string {
	switch {
	case token.IsKeyword(name):
		return "it is a keyword"
	case !plainName.MatchString(name):
		return "a name must be an ASCII letter followed by letters, digits and underscores"
	case windowsDevice.MatchString(name):
		return "Windows reserves that file name, so Go refuses it in import paths"
	case name == "main" || name == "init":
		return "such a package cannot be imported"
	case slices.Contains([]string{"internal", "vendor", "testdata", "documentation"}, strings.ToLower(name)):
		return "the go command gives that name a meaning of its own"
	case strings.EqualFold(name, "device"):
		return "futgen reserves that folder"
	}
	return ""
}
