package layout

import (
	"cmp"
	"reflect"
	"slices"
)

// interiors finds the variables that were copied on their own although they lie within another
// copied variable or slice, as the root of a list.List does, and returns each one's host.
func (c *copier) interiors() map[reference]reference {
	mayOverlap := false
	for t := range c.types {
		mayOverlap = mayOverlap || c.holdsCopiedType(t, t.Kind == reflect.Slice)
	}
	if !mayOverlap {
		return nil
	}
	var regions []reference
	for at, copied := range c.copies {
		regions = append(regions, reference{copied.typ, at, copied.length})
	}
	for r := range c.overlap {
		regions = append(regions, r)
	}
	slices.SortFunc(regions, func(a, b reference) int {
		if a.at != b.at {
			return cmp.Compare(uintptr(a.at), uintptr(b.at))
		}
		return cmp.Or(cmp.Compare(b.size(), a.size()), cmp.Compare(b.layers(), a.layers()))
	})
	hosts := map[reference]reference{}
	var host reference
	for _, r := range regions {
		if host.typ == nil || uintptr(r.at)+r.size() > uintptr(host.at)+host.size() {
			host = r
		} else if r.length == 0 && r.size() > 0 {
			hosts[r] = host
		}
	}
	return hosts
}

// holdsCopiedType reports whether a value of t has, in its own memory, a part of a type that
// was also copied on its own.
func (c *copier) holdsCopiedType(t *Type, elements bool) bool {
	holds := func(part *Type) bool { return c.types[part] || c.holdsCopiedType(part, false) }
	if elements || t.Kind == reflect.Array {
		return holds(t.Elem)
	}
	return slices.ContainsFunc(t.Elements, func(f Field) bool { return holds(f.Type) })
}

func (r reference) size() uintptr {
	switch r.length {
	case 0:
		return r.typ.size
	case mapLength:
		return 0
	default:
		return uintptr(r.length) * r.typ.Elem.size
	}
}

// layers orders things of one address and size from the outermost in.
func (r reference) layers() int {
	t, layers := r.typ, 0
	if r.length > 0 {
		t, layers = t.Elem, 1
	}
	for ; t.Kind == reflect.Array || len(t.Elements) > 0; layers++ {
		if t.Kind == reflect.Array {
			t = t.Elem
		} else {
			t = slices.MaxFunc(t.Elements, func(a, b Field) int { return cmp.Compare(a.Type.size, b.Type.size) }).Type
		}
	}
	return layers
}
