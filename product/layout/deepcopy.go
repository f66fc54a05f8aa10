package layout

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/mitchellh/copystructure"
)

// DeepCopy implements product.DeepCopy. It replaces everything that the variable at p refers to
// with a copy.
func DeepCopy[P any](p *P) error {
	original := *p
	c := copyAll(TypeFor[P](), unsafe.Pointer(p), nil)
	if hosts := c.interiors(); len(hosts) > 0 && c.err == nil {
		*p = original
		c = copyAll(TypeFor[P](), unsafe.Pointer(p), hosts)
	}
	if c.err == nil && c.doubtful && !Equal(original, *p) {
		return errors.New("the copy would not equal the original, because of a NaN map key, a copier, " +
			"or an Equal method that compares addresses: declare such a type with product.Opaque to share it")
	}
	return c.err
}

func copyAll(t *Type, p unsafe.Pointer, hosts map[reference]reference) *copier {
	c := &copier{copies: map[unsafe.Pointer]reference{}, types: map[*Type]bool{}, hosts: hosts}
	c.detach(t, p)
	for len(c.pending) > 0 && c.err == nil {
		last := len(c.pending) - 1
		next := c.pending[last]
		c.pending = c.pending[:last]
		c.fill(next.reference, next.source)
	}
	return c
}

// copier works from a list and not by recursion, so that depth has no limit.
type copier struct {
	copies   map[unsafe.Pointer]reference // by the original's address, which hashes fastest
	overlap  map[reference]unsafe.Pointer // of things that start where another does
	types    map[*Type]bool               // of all that was copied
	hosts    map[reference]reference      // for what lies within something else that is copied, that thing
	listed   [recentTypes]*Type           // recent members of types
	ordinary [recentTypes]*Type           // recent types that delegate declined
	pending  []shallowCopy
	doubtful bool // something was met whose copy may not equal it
	err      error
}

const recentTypes = 16

// shallowCopy is new memory that still refers to the original's.
type shallowCopy struct {
	reference
	source unsafe.Pointer
}

// detach makes the variable at p, a shallow copy, refer to memory of its own.
func (c *copier) detach(t *Type, p unsafe.Pointer) {
	c.doubtful = c.doubtful || t.equal != nil || t.Kind == reflect.Map
	if IsScalar(t.Kind) || t.plain || t.Opaque || t.Nilable() && pointerAt(p) == nil || c.delegate(t, p) {
		return
	}
	switch t.Kind {
	case reflect.Struct:
		for i := range t.Elements {
			if f := &t.Elements[i]; !f.Type.plain {
				c.detach(f.Type, unsafe.Add(p, f.Offset))
			}
		}
		for _, f := range t.linkFields {
			c.detach(f.Type, unsafe.Add(p, f.Offset))
		}
	case reflect.Array:
		c.detachEach(t.Elem, p, t.Reflect.Len())
	case reflect.Pointer:
		*(*unsafe.Pointer)(p) = c.copyOf(reference{typ: t.Elem, at: pointerAt(p)})
	case reflect.Map:
		*(*unsafe.Pointer)(p) = c.copyOf(reference{t, pointerAt(p), mapLength})
	case reflect.Slice:
		s := (*sliceHeader)(p)
		if s.cap = s.len; s.len > 0 {
			s.data = c.copyOf(reference{t, s.data, s.len})
		}
	case reflect.UnsafePointer:
		c.err = errors.New("it holds an unsafe.Pointer, as sync.Map and atomic.Pointer do, and nothing says what that points to: " +
			"tag the field `product:\"-\"`, or share it with product.Opaque")
	case reflect.Interface:
		data := unsafe.Add(p, wordSize)
		if held := TypeOf(t.load(p)); held.direct {
			c.detach(held, data)
		} else if !IsScalar(held.Kind) {
			*(*unsafe.Pointer)(data) = c.copyOf(reference{typ: held, at: pointerAt(data)})
		}
	default:
	}
}

func (c *copier) detachEach(elem *Type, p unsafe.Pointer, n int) {
	if IsScalar(elem.Kind) {
		return
	}
	for i := range uintptr(n) {
		c.detach(elem, unsafe.Add(p, i*elem.size))
	}
}

// copyOf returns the one copy of r, which may not be filled in yet.
func (c *copier) copyOf(r reference) unsafe.Pointer {
	if len(c.hosts) > 0 {
		if host, inside := c.hosts[r]; inside {
			return unsafe.Add(c.copyOf(host), uintptr(r.at)-uintptr(host.at))
		}
	}
	first, taken := c.copies[r.at]
	if first.typ == r.typ && first.length == r.length {
		return first.at
	}
	if !taken {
		copied := c.newCopy(r)
		c.copies[r.at] = copied
		return copied.at
	}
	if c.overlap == nil {
		c.overlap = map[reference]unsafe.Pointer{}
	}
	if c.overlap[r] == nil {
		c.overlap[r] = c.newCopy(r).at
	}
	return c.overlap[r]
}

func (c *copier) newCopy(r reference) reference {
	source := r.at
	if listed := &c.listed[uint(r.typ.ID)%recentTypes]; *listed != r.typ {
		*listed, c.types[r.typ] = r.typ, true
	}
	switch {
	case r.length == mapLength && isPlainData(r.typ, 0):
		r.at = IdentityOf(c.copyPayload(r.typ, mapAt(r.typ, source).Interface())).data
		return r
	case r.length == mapLength:
		r.at = reflect.MakeMapWithSize(r.typ.Reflect, mapAt(r.typ, source).Len()).UnsafePointer()
	case r.length == 0:
		r.at = r.typ.clone(source)
	default:
		r.at = (&Draft{from: source, body: r.typ, length: r.length}).writable()
	}
	c.pending = append(c.pending, shallowCopy{r, source})
	return r
}

func (c *copier) fill(r reference, source unsafe.Pointer) {
	switch r.length {
	case 0:
		c.detach(r.typ, r.at)
	case mapLength:
		m := mapAt(r.typ, r.at)
		for key, value := range mapAt(r.typ, source).Seq2() {
			cell := addressOfCopy(value)
			c.detach(r.typ.Elem, cell)
			m.SetMapIndex(key, r.typ.Elem.valueAt(cell))
		}
	default:
		c.detachEach(r.typ.Elem, r.at, r.length)
	}
}

// delegate copies the variable at p if its type is registered with copystructure, as time.Time is.
func (c *copier) delegate(t *Type, p unsafe.Pointer) bool {
	ordinary := &c.ordinary[uint(t.ID)%recentTypes]
	if *ordinary == t || t.Family != nil || t.Kind != reflect.Struct && t.Kind != reflect.Pointer {
		return false
	}
	if _, shallow := copystructure.ShallowCopiers[t.Reflect]; shallow || isSentinel(t) {
		return true
	}
	if _, registered := copystructure.Copiers[t.Reflect]; registered && t.Kind == reflect.Struct {
		return t.store(p, c.copyPayload(t, t.load(p)))
	}
	*ordinary = t
	return false
}

// copyPayload hands v to copystructure, which is safe only for plain data and for types with a
// copier: elsewhere it zeroes unexported fields and never leaves a cycle.
func (c *copier) copyPayload(t *Type, v any) any {
	c.doubtful = true
	copied, err := copystructure.Copy(v)
	if err == nil && reflect.TypeOf(copied) != t.Reflect {
		err = fmt.Errorf("its copier returned %T", copied)
	}
	if err != nil {
		c.err = fmt.Errorf("copying %s: %w", t, err)
		return v
	}
	return copied
}

// isPlainData reports whether t is made of scalars in a few levels of slices and string-keyed maps.
func isPlainData(t *Type, depth int) bool {
	isCollection := t.Kind == reflect.Slice || t.Kind == reflect.Map && t.Reflect.Key().Kind() == reflect.String
	return IsScalar(t.Kind) || isCollection && depth < 4 && isPlainData(t.Elem, depth+1)
}
