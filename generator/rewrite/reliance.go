package rewrite

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
)

// A reliance is the declarations that an entry's kernels have built in, and that Go would not notice a change in:
// kernels take memory without its type, and constants by value.
type reliance struct {
	plan    *Plan
	visited map[visit]bool
	pending []ast.Node // the definitions of local names that have been met

	objects map[string]types.Object // constants and variables, by qualified name
	callees map[string]calleeUse    // functions whose results a kernel is given
	types   map[string]types.Type   // named types and aliases
	sized   map[string]bool         // those of types whose size matters
	fields  map[string]bool         // the fields that are selected, by qualified name
}

// A visit is text that is compiled into a kernel, or else that only declares one of its operands.
type visit struct {
	node     ast.Node
	compiled bool
}

// A calleeUse is a function with its type arguments, or a method with the type of its operand.
type calleeUse struct {
	fn        *types.Func
	typeArgs  *types.TypeList
	receiver  types.Type
	signature types.Type
}

// findReliance reads the text of a plan's regions and derivatives, and of all that they inline.
func findReliance(plan *Plan) *reliance {
	r := &reliance{
		plan: plan, visited: map[visit]bool{}, objects: map[string]types.Object{}, callees: map[string]calleeUse{},
		types: map[string]types.Type{}, sized: map[string]bool{}, fields: map[string]bool{},
	}
	if len(plan.Derivatives) > 0 {
		r.read(&reading{source: plan.pkg}, plan.entry.Decl, true)
	}
	for _, fn := range plan.copies {
		if !plan.hasRegion(fn) {
			continue
		}
		in := &reading{source: plan.pkg, definitions: definitions(plan.pkg.Info, fn.decl)}
		for _, v := range plan.versions[fn.decl] {
			if in.typeArgs = v.typeArgs(fn.obj); len(in.typeArgs) > 0 {
				clear(r.visited) // the same text has other types in each instance
			}
			for loop := range v.loops {
				r.read(in, loop, true)
			}
			for _, s := range fn.decl.Body.List {
				if covers(v.tail, s) || covers(v.deviceTail, s) {
					r.read(in, s, true)
				}
			}
			if results := fn.decl.Type.Results; results != nil && cmp.Or(v.tail, v.deviceTail) != nil {
				r.read(in, results, true) // a tail writes them
			}
			for len(r.pending) > 0 {
				next := r.pending[0]
				r.pending = r.pending[1:]
				r.read(in, next, false)
			}
		}
	}
	return r
}

// A reading is what is known of the function that some text stands in.
type reading struct {
	source      *load.Package
	definitions map[types.Object]ast.Node
	typeArgs    map[*types.TypeParam]types.Type
}

// definitions maps what a function declares to the text that gives it its type or its value.
func definitions(info *types.Info, decl *ast.FuncDecl) map[types.Object]ast.Node {
	found := map[types.Object]ast.Node{}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id != decl.Name && info.Defs[id] != nil {
			switch parent := stack[len(stack)-1].(type) {
			case *ast.RangeStmt:
				found[info.Defs[id]] = parent.X
			case *ast.ValueSpec: // a constant may repeat the value of an earlier one
				found[info.Defs[id]] = stack[len(stack)-2]
			case *ast.AssignStmt, *ast.Field, *ast.TypeSpec:
				found[info.Defs[id]] = parent
			}
		}
		return true
	})
	return found
}

func (r *reliance) read(in *reading, root ast.Node, compiled bool) {
	info := in.source.Info
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || r.visited[visit{n, true}] || r.visited[visit{n, compiled}] {
			return false
		}
		if s, ok := n.(ast.Stmt); ok && n != root && r.plan.compiler.IsCold(s) {
			return false
		}
		r.visited[visit{n, compiled}] = true
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		if t := info.TypeOf(e); t != nil {
			// Go may resize a WaitGroup, which no kernel holds even where it runs the goroutines itself.
			r.addType(in, t, compiled && t.String() != "sync.WaitGroup", 1)
		}
		switch e := e.(type) {
		case *ast.FuncLit:
			if !compiled { // a region inlines a closure that is declared before it
				r.read(in, e, true)
				return false
			}
		case *ast.StarExpr: // to name a pointer type is not to rely on the size of what it points to
			return !info.Types[e].IsType() || !is[*types.Named](types.Unalias(info.TypeOf(e.X)))
		case *ast.Ident:
			r.addUse(in, e, compiled)
		case *ast.SelectorExpr:
			r.addSelection(in, info.Selections[e], compiled)
		case *ast.CompositeLit:
			if s, ok := pointee(info.TypeOf(e)).Underlying().(*types.Struct); ok && len(e.Elts) > 0 && !is[*ast.KeyValueExpr](e.Elts[0]) {
				for field := range s.Fields() {
					r.fields[qualified(field)] = true
				}
			}
		}
		return true
	})
}

func qualified(obj types.Object) string { return packagePath(obj) + "." + obj.Name() }

// mayChange reports whether obj is declared by the user, or by a module other than Go's library and the combinators.
func (r *reliance) mayChange(obj types.Object) bool {
	return obj.Pkg() != nil && !r.plan.pkg.IsStandard(obj.Pkg()) && packagePath(obj) != lower.SoacPath
}

func (r *reliance) addUse(in *reading, id *ast.Ident, compiled bool) {
	obj := in.source.Info.Uses[id]
	if v, ok := obj.(*types.Var); ok && v.IsField() {
		r.fields[qualified(v)] = true
		return
	}
	if obj == nil || !r.mayChange(obj) {
		return
	}
	fn, isFunc := obj.(*types.Func)
	switch {
	case isFunc && compiled:
		r.inline(in.source, fn)
	case !isPackageLevel(obj):
		if definition := in.definitions[obj]; definition != nil {
			r.pending = append(r.pending, definition)
		}
	case isFunc:
		use := calleeUse{fn: fn, typeArgs: in.source.Info.Instances[id].TypeArgs, signature: in.source.Info.TypeOf(id)}
		r.callees[qualified(fn)+" "+use.signature.String()] = use
	case !is[*types.TypeName](obj):
		r.objects[qualified(obj)] = obj
	}
}

func (r *reliance) inline(source *load.Package, fn *types.Func) {
	if source.Decl(fn) == nil {
		if source, fn, _ = r.plan.pkg.Imported(fn); source == nil {
			return
		}
	}
	r.read(&reading{source: source}, source.Decl(fn), true)
}

// addSelection adds the embedded fields that a selection passes through, and a method that a kernel does not inline.
func (r *reliance) addSelection(in *reading, s *types.Selection, compiled bool) {
	if s == nil {
		return
	}
	t := s.Recv()
	for _, index := range s.Index()[:len(s.Index())-1] {
		field := pointee(t).Underlying().(*types.Struct).Field(index)
		r.fields[qualified(field)], t = true, field.Type()
		r.addType(in, t, compiled, 1)
	}
	if fn, ok := s.Obj().(*types.Func); ok && !compiled && s.Kind() == types.MethodVal && r.mayChange(fn) {
		r.callees[s.String()] = calleeUse{fn: fn, receiver: s.Recv(), signature: s.Type()}
	}
}

// addType adds the names in t and in what it holds, and in what lies up to a number of references away. What lies
// further is the type of another expression, if it matters.
func (r *reliance) addType(in *reading, t types.Type, sized bool, references int) {
	switch t := t.(type) {
	case *types.Alias:
		if isPackageLevel(t.Obj()) {
			r.types[t.String()] = t
		}
		r.addType(in, t.Rhs(), sized, references)
	case *types.Named:
		if t = in.instantiate(t); isPackageLevel(t.Obj()) {
			r.types[t.String()], r.sized[t.String()] = t, r.sized[t.String()] || sized
		}
		if s, isStruct := t.Underlying().(*types.Struct); !isStruct || !isPackageLevel(t.Obj()) {
			r.addType(in, t.Underlying(), sized, references)
		} else if !r.plan.pkg.IsStandard(t.Obj().Pkg()) {
			r.addFields(in, s, sized || t.TypeArgs().Len() > 0 && isUnsettled(t)) // such an instance has no offsets to test
		}
	case *types.Struct: // its offsets cannot be tested without a name, so the sizes of its fields are
		r.addFields(in, t, true)
	case *types.Array:
		r.addType(in, t.Elem(), sized, references)
	case *types.Slice:
		if references > 0 {
			r.addType(in, t.Elem(), sized, references-1)
		}
	case *types.Pointer:
		if references > 0 {
			r.addType(in, t.Elem(), false, references-1)
		}
	}
}

func (r *reliance) addFields(in *reading, s *types.Struct, sized bool) {
	for field := range s.Fields() {
		key := field.Type().String()
		if _, added := r.types[key]; !added || sized && !r.sized[key] {
			r.addType(in, field.Type(), sized, 0)
		}
	}
}

// instantiate gives a generic type the arguments of the instance that is being read.
func (in *reading) instantiate(t *types.Named) *types.Named {
	args := components(t)
	if !slices.ContainsFunc(args, isTypeParam) {
		return t
	}
	for k, arg := range args {
		if param, ok := arg.(*types.TypeParam); ok && in.typeArgs[param] != nil {
			args[k] = in.typeArgs[param]
		}
	}
	instance, _ := types.Instantiate(nil, t.Origin(), args, false) // it fails only if asked to validate
	return instance.(*types.Named)
}
