package amd64

import (
	"encoding/binary"

	"github.com/mmcloughlin/avo/attr"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// pools hold the constants of one file: whole vectors, and 8 bytes to repeat.
type pools struct{ vectors, elements *pool }

// A pool holds constants, each once. The linker aligns it to 32 bytes.
type pool struct {
	*avo.Global
	offsets map[string]int
}

func newPool(name string) *pool {
	p := &pool{Global: avo.NewStaticGlobal(name), offsets: map[string]int{}}
	p.Attributes = attr.RODATA | attr.NOPTR
	return p
}

func (p *pool) address(data string) operand.Mem {
	if _, ok := p.offsets[data]; !ok {
		p.offsets[data] = p.Size
		for i := 0; i < len(data); i += 8 {
			p.Append(operand.U64(binary.LittleEndian.Uint64([]byte(data[i:]))))
		}
	}
	return p.Base().Offset(p.offsets[data])
}
