package layout

import (
	"reflect"
	"runtime"
	"slices"
	"unsafe"
)

// equality is the part of a Type that Equal and Hash run on.
type equality struct {
	// equal and hash replace the structural rules, for an opaque type or one with an Equal method.
	equal func(a, b unsafe.Pointer) bool
	hash  func(p unsafe.Pointer) uint64
	// plain values are equal exactly when their bytes are.
	plain bool
	// lastWord is the offset of the last of one or two words that settle it if they are the same, or -1.
	lastWord int
	// byCost is a struct's Elements and those of the structs that it embeds, with those that
	// lead to other memory last.
	byCost []Field
	seed   uint64
}

func (t *Type) fillEquality() {
	declared := registry.declared[t.Reflect]
	switch t.Opaque = declared.opaque || isHandle(t.Reflect); {
	case t.Opaque:
		t.equality = t.comparedWithOperator()
	case declared.ignored:
		t.equality = equality{equal: func(_, _ unsafe.Pointer) bool { return true }, hash: func(unsafe.Pointer) uint64 { return 0 }}
	default:
		t.equality = t.comparedWithMethod()
	}
	t.seed = hashString(t.Reflect.String())
	switch t.Kind {
	case reflect.Array:
		t.plain = t.Elem.plain
	case reflect.Struct:
		t.flatten(declared.ignoredFields)
		slices.SortStableFunc(t.byCost, func(a, b Field) int {
			return compareBools(!IsScalar(a.Type.Kind), !IsScalar(b.Type.Kind))
		})
	default:
		t.plain = t.Kind <= reflect.Uintptr
	}
	t.plain, t.lastWord = t.plain && t.equal == nil, -1
	if t.equal == nil && t.Kind != reflect.Struct && t.Kind != reflect.Array && (t.size == wordSize || t.size == 2*wordSize) && t.Reflect.Align() == int(wordSize) {
		t.lastWord = int(t.size - wordSize)
	}
}

// flatten fills byCost, and adds to others, with the fields of each embedded struct that has no
// equality, Base or children of its own.
func (t *Type) flatten(ignored []string) {
	for _, f := range t.Elements {
		part := f.Type
		ownBase := part.Family != nil && (t.Family == nil || uint32(f.Offset)+part.Base.offset != t.Base.offset)
		switch {
		case slices.Contains(ignored, f.Name):
			t.others = append(t.others, f)
		case !f.Embedded || part.equal != nil || ownBase || part.linking != nil && part.linking != t.linking:
			t.byCost = append(t.byCost, f)
		default:
			t.byCost, t.others = appendShifted(t.byCost, part.byCost, f.Offset), appendShifted(t.others, part.others, f.Offset)
		}
	}
}

func appendShifted(fields, embedded []Field, offset uintptr) []Field {
	for _, f := range embedded {
		f.Offset += offset
		fields = append(fields, f)
	}
	return fields
}

// comparedWithOperator uses ==. Where that would panic, because an interface holds something
// like a slice, a value equals only itself.
func (t *Type) comparedWithOperator() equality {
	return equality{
		equal: func(a, b unsafe.Pointer) bool {
			x, y := t.load(a), t.load(b)
			if Same(x, y) || !isComparable(x) || !isComparable(y) {
				return bytesAt(a, t.size) == bytesAt(b, t.size)
			}
			return x == y
		},
		hash: func(p unsafe.Pointer) uint64 { return hashComparable(t.load(p)) },
	}
}

func isComparable(v any) bool { return v == nil || reflect.ValueOf(v).Comparable() }

// comparedWithMethod honours an Equal method on the type or, failing that, on a pointer to it.
func (t *Type) comparedWithMethod() equality {
	if t.Kind == reflect.Interface {
		return equality{}
	}
	receiver := t.valueAt
	method, ok := equalMethod(t.Reflect)
	if !ok && t.Kind != reflect.Pointer && t.Reflect.PkgPath() != "" {
		receiver = func(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Reflect, p) }
		method, ok = equalMethod(reflect.PointerTo(t.Reflect))
	}
	if !ok || t.Kind == reflect.Pointer && hasEqual(t.Reflect.Elem()) {
		return equality{}
	}
	return equality{
		equal: func(a, b unsafe.Pointer) bool {
			return method.Call([]reflect.Value{receiver(a), receiver(b)})[0].Bool()
		},
		hash: func(p unsafe.Pointer) uint64 {
			if h, ok := receiver(p).Interface().(interface{ Hash() uint64 }); ok {
				return h.Hash()
			}
			return 0
		},
	}
}

func hasEqual(r reflect.Type) bool {
	_, ok := equalMethod(r)
	return ok
}

// equalMethod returns r's method of the form Equal(r) bool, or Equal(I) bool for an I that r implements.
func equalMethod(r reflect.Type) (reflect.Value, bool) {
	if r.NumMethod() == 0 || r.Kind() == reflect.Interface {
		return reflect.Value{}, false
	}
	m, ok := r.MethodByName("Equal")
	return m.Func, ok && m.Type.NumIn() == 2 && r.AssignableTo(m.Type.In(1)) && !m.Type.IsVariadic() &&
		m.Type.NumOut() == 1 && m.Type.Out(0).Kind() == reflect.Bool && !isPromoted(r, m)
}

// isPromoted reports whether m only forwards to an embedded field, and so cannot know r's other fields.
func isPromoted(r reflect.Type, m reflect.Method) bool {
	if r.Kind() == reflect.Pointer {
		r = r.Elem()
	}
	if r.Kind() != reflect.Struct {
		return false
	}
	for f := range r.Fields() {
		_, onValue := f.Type.MethodByName("Equal")
		_, onPointer := reflect.PointerTo(f.Type).MethodByName("Equal")
		if f.Anonymous && (onValue || onPointer) {
			file, _ := runtime.FuncForPC(m.Func.Pointer()).FileLine(m.Func.Pointer())
			return file == "<autogenerated>"
		}
	}
	return false
}

// HasEqualMethod reports whether Equal leaves the comparison of t's values to their own method.
func (t *Type) HasEqualMethod() bool { return !t.Opaque && (t.equal != nil || t.Body().equal != nil) }

// revisits notices that a walk over memory reaches something for a second time. After a free
// start it remembers one step in 64 until it sees a repeat, and every step from then on: trees pay
// almost nothing, and shared or cyclic values still take time linear in their distinct parts.
type revisits[K comparable] struct {
	steps  int
	shared bool
	seen   map[K]struct{}
}

func (r *revisits[K]) due() bool {
	r.steps++
	return r.shared || r.steps%64 == 0 && r.steps > 1024
}

// repeats records key, and reports whether it was recorded before.
func (r *revisits[K]) repeats(key K) bool {
	if _, seen := r.seen[key]; seen {
		r.shared = true
		return true
	}
	if r.seen == nil {
		r.seen = map[K]struct{}{}
	}
	r.seen[key] = struct{}{}
	return false
}

func bytesAt(p unsafe.Pointer, n uintptr) string { return unsafe.String((*byte)(p), n) }
