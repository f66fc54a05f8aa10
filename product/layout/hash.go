package layout

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"reflect"
	"time"
	"unsafe"
)

// Hash implements product.Hash.
func Hash(v any) uint64 { return hashAll(v, false) }

// Checksum implements product.Checksum.
func Checksum(v any) uint64 { return hashAll(v, true) }

func hashAll(v any, noMethods bool) uint64 {
	h := hasher{limit: MaxDepth, noMethods: noMethods}
	if sum := h.dynamic(v); !h.endless {
		return sum
	}
	// Equal values unfold alike, so either both are endless or neither, and their tops agree.
	h = hasher{limit: 3, truncate: true, noMethods: noMethods}
	return h.dynamic(v)
}

// Fingerprint hashes what node itself holds: its fields, slices and maps, and the addresses of
// all that it points to. It changes when the node is edited in place.
func (t *Type) Fingerprint(node any) uint64 {
	h := hasher{limit: 8, truncate: true, byAddress: true, noMethods: true}
	d := t.Draft(node)
	return h.value(d.body, d.from)
}

// reference is the memory behind a pointer, slice or map, with a length as in a pair.
type reference struct {
	typ    *Type
	at     unsafe.Pointer
	length int
}

type hashed struct {
	sum    uint64
	height int // 0 while the sum is being computed
}

type hasher struct {
	limit     int  // on depth
	truncate  bool // leave out what lies past the limit, rather than give up
	byAddress bool
	noMethods bool
	endless   bool // the value is cyclic, or deeper than the limit
	depth     int
	deepest   int // the greatest depth reached below the current reference
	revisits  revisits[reference]
	known     map[reference]hashed
}

func (h *hasher) dynamic(v any) uint64 {
	if v == nil {
		return 0
	}
	t, data := TypeOf(v), IdentityOf(v).data
	switch {
	case h.byAddress:
		return IdentityOf(v).Hash()
	case t.Kind == reflect.Pointer && t.equal == nil:
		return mix(t.seed, h.follow(reference{typ: t.Elem, at: data}))
	case t.direct:
		return mix(t.seed, h.value(t, t.storage(data)))
	default:
		return mix(t.seed, h.follow(reference{typ: t, at: data}))
	}
}

func (h *hasher) follow(r reference) uint64 {
	if r.at == nil || h.endless {
		return 0
	}
	if h.depth == h.limit {
		h.endless = !h.truncate
		return 0
	}
	if !h.truncate && h.known == nil && h.revisits.due() && h.revisits.repeats(r) {
		h.known = map[reference]hashed{}
	}
	if h.known != nil {
		if k, ok := h.known[r]; ok {
			h.deepest = max(h.deepest, h.depth+k.height)
			h.endless = k.height == 0 || h.deepest > h.limit
			return k.sum
		}
		h.known[r] = hashed{}
	}
	h.depth++
	beside := h.deepest
	h.deepest = h.depth
	sum := h.target(r)
	h.depth--
	if h.known != nil {
		h.known[r] = hashed{sum, h.deepest - h.depth}
	}
	h.deepest = max(h.deepest, beside)
	return sum
}

func (h *hasher) target(r reference) uint64 {
	switch r.length {
	case 0:
		return h.value(r.typ, r.at)
	case mapLength:
		var sum uint64
		key := r.typ.key
		for it := mapAt(r.typ, r.at).MapRange(); it.Next(); {
			entry := h.value(r.typ.Elem, addressOfCopy(it.Value()))
			if IsScalar(key.Kind) && key.equal == nil {
				entry = mix(h.value(key, addressOfCopy(it.Key())), entry)
			} else {
				entry = mix(hashComparable(it.Key().Interface()), entry)
			}
			sum += mix(entry, entry>>32) // mixed once, small keys are nearly linear, and their sums collide
		}
		return sum
	default:
		return h.elements(r.typ, r.at, r.length)
	}
}

// value mirrors comparer.values.
func (h *hasher) value(t *Type, p unsafe.Pointer) uint64 {
	switch {
	case t.Kind == reflect.Pointer && (h.byAddress || pointerAt(p) == nil):
		return uint64(uintptr(pointerAt(p)))
	case h.noMethods && t.Kind == reflect.Struct && t.Reflect != timeType && (t.live || t.guarded && t.Family == nil):
		return 0
	case t.hash != nil && (t.Opaque || !h.noMethods):
		return t.hash(p)
	}
	switch t.Kind {
	case reflect.Interface:
		return h.dynamic(t.loadInterface(p))
	case reflect.Struct:
		sum := t.seed
		for i := range t.byCost {
			f := &t.byCost[i]
			sum = mix(sum, h.value(f.Type, unsafe.Add(p, f.Offset)))
		}
		if t.linking != nil {
			for _, child := range t.linkedChildren(p) {
				sum = mix(sum, h.dynamic(child))
			}
		}
		return sum
	case reflect.String:
		return hashString(*(*string)(p))
	case reflect.Pointer:
		return mix(t.seed, h.follow(reference{typ: t.Elem, at: pointerAt(p)}))
	case reflect.Slice:
		if s := (*sliceHeader)(p); s.len > 0 {
			return h.follow(reference{t.Elem, s.data, s.len})
		}
		return 0
	case reflect.Map:
		if t.valueAt(p).Len() > 0 {
			return h.follow(reference{t, pointerAt(p), mapLength})
		}
		return 0
	case reflect.Array:
		return h.elements(t.Elem, p, t.Reflect.Len())
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		key := floatKey(t, p)
		return mix(key[0], key[1])
	case reflect.Int:
		return uint64(*(*int)(p))
	case reflect.Int64:
		return *(*uint64)(p)
	case reflect.Bool, reflect.Uint8:
		return uint64(*(*uint8)(p))
	default:
		return hashString(bytesAt(p, t.size))
	}
}

func (h *hasher) elements(elem *Type, p unsafe.Pointer, n int) uint64 {
	if elem.plain {
		return hashString(bytesAt(p, uintptr(n)*elem.size))
	}
	sum := uint64(n)
	for i := range uintptr(n) {
		sum = mix(sum, h.value(elem, unsafe.Add(p, i*elem.size)))
	}
	return sum
}

// floatKey returns bits that are the same for equal floats or complex numbers: all NaNs are
// one value, and so are the two zeros.
func floatKey(t *Type, p unsafe.Pointer) [2]uint64 {
	var c complex128
	switch t.Kind {
	case reflect.Float32:
		c = complex(float64(*(*float32)(p)), 0)
	case reflect.Float64:
		c = complex(*(*float64)(p), 0)
	default:
		c = t.valueAt(p).Complex()
	}
	var key [2]uint64
	for i, f := range [...]float64{real(c), imag(c)} {
		if math.IsNaN(f) {
			key[i] = math.MaxUint64
		} else if f != 0 {
			key[i] = math.Float64bits(f)
		}
	}
	return key
}

// mix folds v into sum. It has no random seed, so that an order based on hashes is the same in every run.
func mix(sum, v uint64) uint64 {
	hi, lo := bits.Mul64(sum^0xA0761D6478BD642F, v^0xE7037ED1A0B428DB)
	return hi ^ lo
}

func hashString(s string) uint64 {
	sum := uint64(len(s))
	for ; len(s) > 8; s = s[8:] {
		sum = mix(sum, binary.LittleEndian.Uint64([]byte(s[:8])))
	}
	var tail uint64
	for i := range len(s) {
		tail = tail<<8 | uint64(s[i])
	}
	return mix(sum, tail)
}

var (
	comparableSeed = maphash.MakeSeed()
	timeType       = reflect.TypeFor[time.Time]()
)

// hashComparable agrees with ==, and is 0 for a value that == cannot compare or finds unequal to itself.
func hashComparable(v any) uint64 {
	if twin := v; !isComparable(v) || v != twin {
		return 0
	}
	return maphash.Comparable(comparableSeed, v)
}
