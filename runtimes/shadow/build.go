package shadow

import (
	"slices"
	"unsafe"
)

// A builder builds one shadow.
type builder struct {
	spare bool
	space *Space // if not nil, where its memory is

	last       header // the slice that got a block most recently; its length is how much of that is taken
	lastShadow unsafe.Pointer
	lastLayout *layout

	chunks []chunk
}

// A chunk is memory from which short slices of one layout are cut, since an allocation for each would cost more than
// their derivatives do.
type chunk struct {
	elem   *layout
	header // its length is how much is taken
}

// maxChunk is the size in bytes at which chunks stop doubling.
const maxChunk = 64 << 10

// build sets the references of the zero value at shadow to the shadows of those at p.
func (b *builder) build(l *layout, shadow, p unsafe.Pointer) {
	for _, r := range l.references {
		h := r.in(p)
		if !r.elem.hasFloats || h.data == nil {
			continue
		}
		data := b.block(r.elem, h)
		if to := unsafe.Add(shadow, r.offset); r.isSlice {
			*(*header)(to) = header{data, h.len, extent(h, b.spare)}
		} else {
			*(*unsafe.Pointer)(to) = data
		}
		for i := 0; i < extent(h, b.spare) && len(r.elem.references) > 0; i++ {
			b.build(r.elem, r.elem.element(data, i), r.elem.element(h.data, i))
		}
	}
}

func extent(h header, spare bool) int {
	if spare {
		return h.cap
	}
	return h.len
}

func (b *builder) block(elem *layout, h header) unsafe.Pointer {
	n := extent(h, b.spare)
	if b.space != nil && n > 0 {
		return b.space.at(h.data)
	}
	// Rows that are cut from one slice have the later rows as their capacity. Their shadows are cut alike, or else they
	// would take the square of the memory.
	ahead := int((uintptr(h.data) - uintptr(b.last.data)) / elem.size)
	if b.spare && elem == b.lastLayout && b.last.len <= ahead && ahead < b.last.cap && ahead+n <= b.last.cap && n > 0 {
		b.last.len = ahead + h.len
		return elem.element(b.lastShadow, ahead)
	}
	b.last, b.lastShadow, b.lastLayout = h, b.cut(elem, n), elem
	return b.lastShadow
}

// cut returns n new elements.
func (b *builder) cut(elem *layout, n int) unsafe.Pointer {
	if n == 0 {
		return elem.allocate(0)
	}
	k := slices.IndexFunc(b.chunks, func(c chunk) bool { return c.elem == elem })
	if k < 0 {
		k, b.chunks = len(b.chunks), append(b.chunks, chunk{elem: elem})
	}
	c := &b.chunks[k]
	if c.len+n > c.cap {
		rows := max(1, min(2*c.cap, int(maxChunk/elem.size))/n)
		c.header = header{elem.allocate(rows * n), 0, rows * n}
	}
	c.len += n
	return elem.element(c.data, c.len-n)
}
