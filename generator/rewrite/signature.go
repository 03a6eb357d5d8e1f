package rewrite

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/dst"
)

// declareAsFunction gives decl its new name, and makes its receiver its first parameter.
func (c *copier) declareAsFunction(decl *dst.FuncDecl) {
	name := c.copyNames[c.fn.obj]
	if c.fn.obj == c.entry.Func {
		name = c.entry.Name
	}
	renameInDoc(decl.Decs.Start, decl.Name.Name, name)
	decl.Name.Name = name
	decl.Decs.Before, decl.Decs.After, decl.Decs.End = dst.EmptyLine, dst.None, nil
	if decl.Recv != nil && (!c.entry.InPlace || c.fn.obj != c.entry.Func) {
		c.moveReceiver(decl)
	}
	if c.forwards {
		decl.Body.List = []dst.Stmt{c.callSource(decl)}
		decl.Body.List[0].Decorations().Before = dst.NewLine
		decl.Body.List[0].Decorations().After = dst.NewLine
	}
}

// renameInDoc changes the name that a doc comment starts with.
func renameInDoc(doc []string, from, to string) {
	for i, line := range doc {
		if rest, ok := strings.CutPrefix(line, "// "+from+" "); ok && (i == 0 || doc[i-1] == "\n") {
			doc[i] = "// " + to + " " + rest
		}
	}
}

func (c *copier) moveReceiver(decl *dst.FuncDecl) {
	recv, params := decl.Recv.List[0], decl.Type.Params
	decl.Recv = nil
	if len(params.List) > 0 {
		recv.Decs.Before = params.List[0].Decs.Before
	}
	params.List = slices.Insert(params.List, 0, recv)
	if slices.ContainsFunc(params.List, func(f *dst.Field) bool { return len(f.Names) > 0 }) {
		nameAll(params, func(int) string { return "_" })
	}
	typeParams := c.fn.obj.Signature().RecvTypeParams()
	if typeParams.Len() == 0 {
		return
	}
	s := c.spellerAt(token.NoPos)
	nameType := s.name
	s.name = func(obj *types.TypeName) string {
		if param, ok := obj.Type().(*types.TypeParam); ok && obj.Name() == "_" {
			return c.names.local(fmt.Sprint("T", param.Index()))
		}
		return nameType(obj)
	}
	recv.Type = verbatim(s.typ(receiverType(c.fn.obj)))
	decl.Type.TypeParams = &dst.FieldList{Opening: true, Closing: true}
	for param := range typeParams.TypeParams() {
		field := &dst.Field{Names: []*dst.Ident{dst.NewIdent(s.typ(param))}, Type: verbatim(s.typ(param.Constraint()))}
		decl.Type.TypeParams.List = append(decl.Type.TypeParams.List, field)
	}
}

// nameAll names each unnamed or blank field of list by its position, and returns all the names.
func nameAll(list *dst.FieldList, name func(position int) string) (names []string) {
	for _, field := range list.List {
		if len(field.Names) == 0 {
			field.Names = []*dst.Ident{dst.NewIdent("_")}
		}
		for _, id := range field.Names {
			if id.Name == "_" {
				id.Name = name(len(names))
			}
			names = append(names, id.Name)
		}
	}
	return names
}

// callSource returns the body of an entry that only calls its source.
func (c *copier) callSource(decl *dst.FuncDecl) dst.Stmt {
	fn, sig, header := c.fn.obj, c.fn.obj.Signature(), decl.Type
	if c.entry.Isolated != "" {
		refuse("%s, and %s; add the option as=NAME, or move it to a package of its own", c.Notes[0].Text, c.entry.Isolated)
	}
	args := nameAll(header.Params, func(i int) string { return c.names.local(fmt.Sprint("p", i)) })
	if sig.Variadic() {
		args[len(args)-1] += "..."
	}
	var fun string
	switch {
	case decl.Recv != nil:
		fun = nameAll(decl.Recv, func(int) string { return c.names.local("x") })[0] + "." + fn.Name()
	case sig.Recv() != nil && fn.Exported():
		fun, args = args[0]+"."+fn.Name(), args[1:]
	case sig.Recv() != nil:
		fun = c.hiddenMethod(receiverType(fn), fn)
	case header.TypeParams != nil:
		typeArgs := nameAll(header.TypeParams, func(i int) string { return c.names.local(fmt.Sprint("T", i)) })
		fun = c.global(fn) + "[" + strings.Join(typeArgs, ", ") + "]"
	default:
		fun = c.global(fn)
	}
	return &dst.ExprStmt{X: verbatim(returning(sig, fun, args))}
}
