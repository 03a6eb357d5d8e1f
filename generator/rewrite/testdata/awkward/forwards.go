package awkward

import (
	"fmt"
	"runtime"
)

//futgen:entry
func TypeName() string {
	type celsius float64
	return fmt.Sprintf("%T", celsius(1))
}

//futgen:entry
func Frame() string {
	pc, _, _, _ := runtime.Caller(0)
	return runtime.FuncForPC(pc).Name()
}

//futgen:entry
func SameStruct() string {
	var first struct{ x, y int } = corners()[0]
	return fmt.Sprint(first.x)
}

//futgen:entry
func (vec) described(_ int, rest ...string) string {
	type wrapped vec
	return fmt.Sprint(wrapped{1, 2}.x, rest)
}

//futgen:entry
func AreaOf[S shape, _ any](s S) float64 { return s.area() }

func Unit() vec { return vec{1, 1} }
