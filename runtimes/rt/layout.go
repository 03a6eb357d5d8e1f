package rt

import (
	"reflect"
	"strconv"
	"strings"
)

// RequireLayout panics unless a part of a type is as it was when the kernels were compiled. The type is that of a
// function, or what a pointer points to. The path leads to the part through fields and numbered results, and with *
// through elements and pointers, as in "rows.*.x". Its size counts unless that is given as zero.
func RequireLayout[T any](_ T, path, kind string, offset, size uintptr) {
	root := reflect.TypeFor[T]()
	if root.Kind() == reflect.Pointer {
		root = root.Elem()
	}
	t, at := follow(root, path)
	if t == nil || t.Kind().String() != kind || at != offset || size != 0 && t.Size() != size {
		panic("futgen: " + strings.TrimSuffix(root.String()+"."+path, ".") +
			" has changed since code was generated for it; run go generate")
	}
}

// follow returns the type that path leads to, or nil, and the offset of its last step.
func follow(t reflect.Type, path string) (_ reflect.Type, offset uintptr) {
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' }) {
		switch t.Kind() {
		case reflect.Struct:
			field, ok := t.FieldByName(step)
			if !ok || len(field.Index) > 1 {
				return nil, 0
			}
			t, offset = field.Type, field.Offset
		case reflect.Array, reflect.Chan, reflect.Map, reflect.Pointer, reflect.Slice:
			t, offset = t.Elem(), 0
		case reflect.Func:
			k, err := strconv.Atoi(step)
			if err != nil || k >= t.NumOut() {
				return nil, 0
			}
			t, offset = t.Out(k), 0
		default:
			return nil, 0
		}
	}
	return t, offset
}
