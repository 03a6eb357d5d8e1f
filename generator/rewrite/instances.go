package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// maxInstances bounds the instances of one generic function. Other type arguments run the source.
const maxInstances = 16

// numbers are the types that have kernels of their own, the likeliest first. Int, uint and uintptr use those of
// int64 and uint64.
var numbers = []types.BasicKind{
	types.Float32, types.Float64, types.Int64, types.Int32, types.Uint8, types.Uint32, types.Uint64,
	types.Int16, types.Uint16, types.Int8, types.Complex128, types.Complex64,
}

// An instance says, for each type parameter of a function, which of the numbers it is like. Where it holds
// [types.Invalid], the parameter may be any type. The one instance of a function that is not generic is empty.
type instance []types.BasicKind

// ownTypeParams lists the type parameters of a function, or of its receiver.
func ownTypeParams(fn *types.Func) []*types.TypeParam {
	sig := fn.Origin().Signature()
	return slices.AppendSeq(slices.Collect(sig.TypeParams().TypeParams()), sig.RecvTypeParams().TypeParams())
}

// numberOf returns which of the numbers t is like in an instance of the function that names it, or else Invalid.
func (in instance) numberOf(t types.Type) types.BasicKind {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok && param.Index() < len(in) {
		return in[param.Index()]
	}
	if basic, ok := t.Underlying().(*types.Basic); ok && basic.Info()&types.IsNumeric != 0 {
		return kernelType(basic).Kind()
	}
	return types.Invalid
}

// typeArgs returns what is known of the type arguments of fn: the numbers, and the slices that constraints spell out.
// The others are nil.
func (in instance) typeArgs(fn *types.Func) map[*types.TypeParam]types.Type {
	args := map[*types.TypeParam]types.Type{}
	for _, param := range ownTypeParams(fn) {
		args[param] = in.typeOf(param)
	}
	return args
}

// typeOf returns the type that kernels see for a type parameter, or nil if there is none.
func (in instance) typeOf(param *types.TypeParam) types.Type {
	if kind := in.numberOf(param); kind != types.Invalid {
		return types.Typ[kind]
	}
	isOpen := func(t types.Type) bool { return isTypeParam(t) && in.numberOf(t) == types.Invalid }
	if slice := sliceOf(param); slice != nil && !mentions(slice, isOpen) {
		return slice
	}
	return nil
}

// sliceOf returns the underlying type of a slice, or of a type parameter that can only be one kind of slice.
func sliceOf(t types.Type) *types.Slice {
	if terms, limited := underlyingTypes(t); limited && len(terms) == 1 {
		slice, _ := terms[0].(*types.Slice)
		return slice
	}
	return nil
}

// underlyingTypes returns those of the types in the type set of t, unless they are not limited to a list.
func underlyingTypes(t types.Type) (list []types.Type, limited bool) {
	switch t := t.Underlying().(type) {
	case *types.Union:
		for term := range t.Terms() {
			some, limited := underlyingTypes(term.Type())
			if !limited {
				return nil, false
			}
			list = append(list, some...)
		}
		return list, true
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if some, limits := underlyingTypes(embedded); limits && !limited {
				list, limited = some, true
			} else if limits {
				list = slices.DeleteFunc(list, func(a types.Type) bool {
					return !slices.ContainsFunc(some, func(b types.Type) bool { return types.Identical(a, b) })
				})
			}
		}
		return list, limited
	default:
		return []types.Type{t}, true
	}
}

// listedInstances returns the instances of an entry: the combinations of the numbers that its constraints list.
func listedInstances(fn *types.Func) []instance {
	all := []instance{{}}
	for _, param := range ownTypeParams(fn) {
		listed, _ := underlyingTypes(param)
		kinds := slices.DeleteFunc(slices.Clone(numbers), func(kind types.BasicKind) bool {
			return !slices.ContainsFunc(listed, func(t types.Type) bool { return instance{}.numberOf(t) == kind })
		})
		if len(kinds) == 0 {
			kinds = append(kinds, types.Invalid)
		}
		var longer []instance
		for _, in := range all {
			for _, kind := range kinds {
				longer = append(longer, append(slices.Clip(in), kind))
			}
		}
		slices.SortStableFunc(longer, byLikelihood)
		all = longer[:min(len(longer), maxInstances+1)] // one more, for instantiate to notice
	}
	return all
}

// byLikelihood orders instances. One that says less comes after all that it includes.
func byLikelihood(a, b instance) int {
	rank := func(in instance) (sum int) {
		for _, kind := range in {
			if at := slices.Index(numbers, kind); at >= 0 {
				sum += at
			} else {
				sum += len(numbers)
			}
		}
		return sum
	}
	return rank(a) - rank(b)
}

// instantiate adds an instance to fn, and those that follow from it to the functions that it names.
func (r *reach) instantiate(fn *function, in instance) {
	if slices.ContainsFunc(fn.instances, func(other instance) bool { return slices.Equal(in, other) }) {
		return
	}
	if len(fn.instances) == maxInstances {
		fn.moreInstances = true
		return
	}
	fn.instances = append(fn.instances, in)
	slices.SortStableFunc(fn.instances, byLikelihood)
	for n := range ast.Preorder(fn.decl.Body) {
		if callee := r.named(n); callee != nil {
			var next instance
			for t := range r.typeArgsAt(n.(*ast.Ident)).Types() {
				next = append(next, in.numberOf(t))
			}
			r.instantiate(callee, next)
		}
	}
}

// typeArgsAt returns the type arguments of the function that name refers to, or of its receiver.
func (r *reach) typeArgsAt(name *ast.Ident) *types.TypeList {
	if fn := r.pkg.Info.Uses[name].(*types.Func); fn.Signature().Recv() != nil {
		return types.Unalias(pointee(receiverType(fn))).(*types.Named).TypeArgs()
	}
	return r.pkg.Info.Instances[name].TypeArgs
}

// describe words an instance of fn, as in "T = float32". It is empty if the instance holds no number.
func (in instance) describe(fn *types.Func) string {
	var words []string
	for k, param := range ownTypeParams(fn) {
		if in[k] != types.Invalid {
			words = append(words, param.Obj().Name()+" = "+types.Typ[in[k]].Name())
		}
	}
	return strings.Join(words, " and ")
}
