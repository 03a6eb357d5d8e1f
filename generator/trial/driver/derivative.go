package driver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
)

// A Derivative is a generated one.
type Derivative struct {
	Mode          string
	Params        []int // the positions of those that it is with respect to
	Func, Forward any   // the latter is the entry's JVP, if that has the same parameters
	Shared        bool  // arguments that overlap are one variable
}

// Derive is like [Pick], for a derivative. Its tangents, cotangents and direction are random.
func Derive[F any](side *Side, source F, d Derivative) F {
	side.derivative = &d
	f := reflect.ValueOf(source)
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		switch side.outcome.Args = args; {
		case side.visit != nil:
			side.visit(f, args)
			for t := range f.Type().Outs() {
				side.outcome.Results = append(side.outcome.Results, reflect.Zero(t))
			}
		case side.generated:
			results := call(reflect.ValueOf(d.Func), slices.Concat(args, d.extra(f, args)))
			side.outcome.Results, side.derived = results[:f.Type().NumOut()], floatsOf(results[f.Type().NumOut():])
		default:
			side.outcome.Results = call(f, args)
		}
		return side.outcome.Results
	}).Interface().(F)
}

// extra returns what the derivative takes after the arguments.
func (d Derivative) extra(source reflect.Value, args []reflect.Value) []reflect.Value {
	switch d.Mode {
	case "grad":
		return nil
	case "vjp":
		return cotangents(source, args)
	}
	return d.direction(args)
}

func (d Derivative) direction(args []reflect.Value) (direction []reflect.Value) {
	for _, k := range d.Params {
		direction = append(direction, args[k])
	}
	return randomLike(direction, 1)
}

// cotangents runs the source on copies, to learn the shapes of its results.
func cotangents(source reflect.Value, args []reflect.Value) []reflect.Value {
	results := slices.DeleteFunc(call(source, clones(args)), func(v reflect.Value) bool { return !holdsFloats(v.Type()) })
	return randomLike(results, 2)
}

// checkDerivative says what is wrong with the derivative that a side has computed. If it has been computed before, it
// only has to be the same.
func (c Call) checkDerivative(size Size, side, before *Side) string {
	d, got := side.derivative, side.derived
	if before != nil {
		if !slices.EqualFunc(got, before.derived, func(x, y float64) bool { return x == y }) {
			return "the derivative differs"
		}
		return ""
	}
	visit := func(f func(source reflect.Value, args []reflect.Value)) string {
		o := c.observe(size, 0, &Side{visit: f})
		o.Release()
		return o.Panic
	}
	direction, weights, precision := []float64(nil), []float64{1}, double
	visit(func(source reflect.Value, args []reflect.Value) {
		if direction = floatsOf(d.direction(args)); d.Mode == "vjp" {
			weights = floatsOf(cotangents(source, args))
		}
		eachFloat(clones(args), func(x reflect.Value) {
			if x.Kind() == reflect.Float32 {
				precision = single
			}
		})
	})
	slope := func(f func(source reflect.Value, args []reflect.Value) []reflect.Value) []float64 {
		var at [2][]float64
		for k, h := range []float64{precision.step, -precision.step} {
			visit(func(source reflect.Value, args []reflect.Value) {
				at[k] = floatsOf(f(source, d.moved(args, direction, h)))
			})
		}
		for i := range min(len(at[0]), len(at[1])) {
			at[0][i] = (at[0][i] - at[1][i]) / (2 * precision.step)
		}
		return at[0]
	}

	// Among many elements, some are within a step of a corner, and rounding swamps the differences of a sum.
	loose := precision.differences
	if size == Sizes[len(Sizes)-1] {
		loose = precision.manyDifferences
	}
	if d.Mode == "hvp" {
		product := got[len(got)/2:]
		want := slope(func(_ reflect.Value, args []reflect.Value) []reflect.Value {
			return call(reflect.ValueOf(d.Func), append(args, d.direction(args)...))[1:2]
		})
		if got = got[:len(got)/2]; !closeTo(product, want, loose) {
			return fmt.Sprintf("the Hessian product is %.4g, and differences of the gradient give %.4g", head(product), head(want))
		}
	}
	agrees := func(name string, tangents []float64, tolerance float64) string {
		if d.Mode == "jvp" && !closeTo(got, tangents, tolerance) {
			return fmt.Sprintf("the tangents are %.4g, and by %s %.4g", head(got), name, head(tangents))
		}
		if x, y := dot(got, direction), dot(tangents, weights); d.Mode != "jvp" && !(math.Abs(x-y) <= tolerance*max(1, norm(got), norm(tangents))) {
			return fmt.Sprintf("the directional derivative is %v, and by %s %v", x, name, y)
		}
		return ""
	}
	problem := agrees("finite differences", slope(call), loose)
	if problem == "" && d.Forward != nil {
		problem += visit(func(source reflect.Value, args []reflect.Value) {
			results := call(reflect.ValueOf(d.Forward), slices.Concat(args, d.direction(args)))
			problem = agrees("forward mode", floatsOf(results[source.Type().NumOut():]), precision.modes)
		})
	}
	return problem
}

// A precision is a step for central differences, and the relative errors that are allowed.
type precision struct{ step, differences, manyDifferences, modes float64 }

var (
	double = precision{1e-6, 1e-5, 2e-2, 1e-9}
	single = precision{1.0 / 256, 5e-2, 0.5, 5e-3}
)

// moved returns the arguments a step of h along the direction.
func (d Derivative) moved(args []reflect.Value, direction []float64, h float64) []reflect.Value {
	args = slices.Clone(args)
	for _, k := range d.Params {
		if args[k] = addressable(args[k]); !d.Shared {
			args[k] = clones(args[k : k+1])[0]
		}
		eachFloat(args[k:k+1], func(x reflect.Value) {
			x.SetFloat(x.Float() + h*direction[0])
			direction = direction[1:]
		})
	}
	return args
}

func closeTo(got, want []float64, tolerance float64) bool {
	errors := slices.Clone(got)
	for i := range min(len(got), len(want)) {
		errors[i] -= want[i]
	}
	return len(got) == len(want) && norm(errors) <= tolerance*max(1, norm(want))
}

// dot is NaN if the lengths differ.
func dot(x, y []float64) (sum float64) {
	if len(x) != len(y) {
		return math.NaN()
	}
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// norm is NaN, and not infinite, for what is out of range.
func norm(x []float64) float64 { return math.Sqrt(dot(x, x)) + 0*dot(x, x) }

func head(x []float64) []float64 { return x[:min(len(x), 8)] }

func randomLike(values []reflect.Value, seed uint64) []reflect.Value {
	values, random := clones(values), rand.New(rand.NewPCG(seed, 0))
	eachFloat(values, func(x reflect.Value) { x.SetFloat(float64(random.Float32()*2 - 1)) })
	return values
}

func floatsOf(values []reflect.Value) (floats []float64) {
	for _, v := range values {
		eachFloat([]reflect.Value{addressable(v)}, func(x reflect.Value) { floats = append(floats, x.Float()) })
	}
	return floats
}

func holdsFloats(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Pointer:
		return holdsFloats(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holdsFloats(f.Type) })
	}
	return reflect.Zero(t).CanFloat() || reflect.Zero(t).CanComplex()
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// walk visits an addressable value and then all that it holds or reaches, unexported fields too.
func walk(v reflect.Value, visit func(reflect.Value)) {
	switch visit(v); v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			walk(v.Elem(), visit)
		}
	case reflect.Complex128:
		walk(reflect.ValueOf((*[2]float64)(v.Addr().UnsafePointer())).Elem(), visit)
	case reflect.Struct:
		for i := range v.NumField() {
			walk(reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem(), visit)
		}
	}
}

func eachFloat(values []reflect.Value, visit func(reflect.Value)) {
	for _, v := range values {
		walk(v, func(x reflect.Value) {
			if x.CanFloat() {
				visit(x)
			}
		})
	}
}

// clones returns addressable copies that share no memory.
func clones(values []reflect.Value) (copies []reflect.Value) {
	for _, v := range values {
		copies = append(copies, addressable(v))
		walk(copies[len(copies)-1], func(x reflect.Value) {
			switch {
			case x.Kind() == reflect.Slice && !x.IsNil():
				whole := reflect.MakeSlice(x.Type(), x.Cap(), x.Cap())
				reflect.Copy(whole, x.Slice(0, x.Cap()))
				x.Set(whole.Slice(0, x.Len()))
			case x.Kind() == reflect.Pointer && !x.IsNil():
				x.Set(addressable(x.Elem()).Addr())
			}
		})
	}
	return copies
}
