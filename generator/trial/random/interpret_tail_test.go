package random

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/futgen/futgen/generator/trial/driver"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/nests"
)

// followTail is followLoop for a tail, which must be right for slices that overlap from the start.
func (in *interpretation) followTail() error {
	p := in.region.Program
	compare := func(pass string, p *ir.Program) { in.compare(pass, p, true) }
	compare("lower", p)
	err := passes.Basic.Run(p, compare)
	if err == nil && in.region.Allocates {
		err = passes.Whole.Run(p, func(pass string, p *ir.Program) {
			before := in.seen
			if compare(pass, p); in.seen != before {
				in.changedBy = append(in.changedBy, pass)
			}
		})
	}
	if err != nil {
		return err
	}
	plain := func(*ir.Program) ([]*ir.Program, error) { return nil, nil } // TestNests covers the special versions
	inner, err := nests.Extract(p, func(*ir.Func) error { return nil }, plain, func(nest *ir.Program) error { return slices.Concat(passes.Standard, passes.CPU).Run(nest, nil) })
	if err != nil {
		return err
	}
	compare("nests", p)
	err = passes.Host.Run(p, compare)
	for _, nest := range inner {
		err = cmp.Or(err, passes.Multicore.Run(nest, nil))
	}
	if in.seen = ""; err == nil { // the host's text does not show its nests
		compare("multicore", p)
	}
	return err
}

// resultSize is room for any result of a program.
const resultSize = 24

// result returns the value of type t that a tail wrote to raw. The elements of a slice are copied.
func (m *machine) result(t reflect.Type, raw []byte) reflect.Value {
	v := reflect.New(t).Elem()
	if t.Kind() != reflect.Slice {
		copy(scalarBytes(v), raw)
		return v
	}
	data, length := binary.LittleEndian.Uint64(raw), int(binary.LittleEndian.Uint64(raw[8:]))
	if data == 0 && length == 0 {
		return v
	}
	v = reflect.MakeSlice(t, length, length)
	elements := m.Read(ir.U8, data)
	for i := range driver.Bytes(v) {
		driver.Bytes(v)[i] = byte(elements[i])
	}
	return v
}
