package compile

import (
	"sync"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
)

type libraryKey struct {
	name    string
	operand ir.Type
}

// libraryFuncs caches library. Its functions are never modified.
var libraryFuncs sync.Map

// library returns the vector form of a Lib statement, with its own calls inlined, or nil if it has none.
func library(name string, operand ir.Type) *ir.Func {
	key := libraryKey{name, operand}
	if f, ok := libraryFuncs.Load(key); ok {
		return f.(*ir.Func)
	}
	var f *ir.Func
	if p := lower.Library(name, operand); p != nil {
		if err := passes.Basic.Run(p, nil); err != nil {
			panic(err)
		}
		f = p.Funcs[0]
	}
	libraryFuncs.Store(key, f)
	return f
}
