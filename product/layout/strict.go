package layout

import (
	"reflect"
	"sync"
	"unsafe"
)

// Differences remembers pairs of values that were found to differ far down, so that a rewrite
// which compares along one long path at each of its levels stays linear.
type Differences map[pair]struct{}

// Indistinguishable reports whether replacing old with replacement, two nodes of type t, could
// make no difference. Unlike Equal it ignores Equal methods and sees the bits of floats, nil
// against empty, fields tagged product:"-", tags and origins. An origin that the replacement
// lacks, or tags that its root lacks, are no difference, since it would inherit them.
func (t *Type) Indistinguishable(old, replacement any, known *Differences) bool {
	a, b := t.Draft(old), t.Draft(replacement)
	c := comparer{strict: true, root: unsafe.Add(b.from, t.Base.offset), unequal: *known}
	same := c.values(a.body, a.from, b.from) && c.finish()
	*known = c.unequal
	if c.recent != nil {
		if !same {
			c.recent.add(pair{typ: a.body, a: a.from, b: b.from})
		}
		recents.Put(c.recent)
	}
	return same
}

// PlainlyDiffers reports whether the type or the first number of a replacement tells it from
// old, a value of t. It spares most replacements the test of Indistinguishable.
func (t *Type) PlainlyDiffers(old, replacement Identity) bool {
	return old.typ != replacement.typ || t.telltale != 0 && replacement.data != nil &&
		*(*uintptr)(unsafe.Add(old.data, t.telltale-1)) != *(*uintptr)(unsafe.Add(replacement.data, t.telltale-1))
}

// findTelltale returns one more than the offset of a plain word in the struct that an interface
// with a t in it points to, or 0.
func (t *Type) findTelltale() uintptr {
	for _, f := range t.Body().Elements {
		if f.Type.plain && f.Type.size == wordSize && f.Type.Kind != reflect.Array {
			return f.Offset + 1
		}
	}
	return 0
}

// Identical is the test of [Type.Indistinguishable] for two whole trees, with origins left out.
func Identical(a, b any) bool {
	c := comparer{strict: true}
	return c.dynamic(a, b) && c.finish()
}

// cheapSteps is how long a comparison may take and still not be worth remembering.
const cheapSteps = 32

func (c *comparer) remember(p pair) {
	if !c.strict || c.revisits.steps <= cheapSteps {
		return
	}
	if c.unequal == nil {
		c.unequal = Differences{}
	}
	c.unequal[p] = struct{}{}
}

func (c *comparer) knownToDiffer(p pair) bool {
	if c.recent == nil && c.revisits.steps > cheapSteps {
		c.recent = recents.Get().(*recentDifferences)
	}
	return c.unequal.has(p) || c.recent != nil && (c.recent.newer.has(p) || c.recent.older.has(p))
}

func (d Differences) has(p pair) bool {
	if d == nil {
		return false
	}
	_, known := d[p]
	return known
}

// recentDifferences are the roots of the last long comparisons that failed. They outlive a
// traversal, because a recursion written by hand makes a new one at each level and would
// compare down the whole changed path every time. The collector empties an unused pool.
type recentDifferences struct{ newer, older Differences }

var recents = sync.Pool{New: func() any { return &recentDifferences{newer: Differences{}} }}

func (r *recentDifferences) add(p pair) {
	if len(r.newer) == 4*cheapSteps {
		r.newer, r.older = Differences{}, r.newer
	}
	r.newer[p] = struct{}{}
}

// extras compares what only the strict test sees in a struct; b is on the replacement's side.
func (c *comparer) extras(t *Type, a, b unsafe.Pointer) bool {
	if !c.fields(t.others, a, b) {
		return false
	}
	if t.Family == nil {
		return true
	}
	x, y := (*Base)(unsafe.Add(a, t.Base.offset)).meta, (*Base)(unsafe.Add(b, t.Base.offset)).meta
	if x == y {
		return true
	}
	var old, replacement Meta
	if x != nil {
		old = *x
	}
	if y != nil {
		replacement = *y
	}
	if c.root != nil && !replacement.Origin.IsZero() && replacement.Origin != old.Origin {
		return false
	}
	if unsafe.Add(b, t.Base.offset) == c.root && replacement.Tags == nil {
		return true
	}
	if len(old.Tags) != len(replacement.Tags) {
		return false
	}
	for i, tag := range old.Tags {
		if other := replacement.Tags[i]; tag.ID != other.ID || !c.dynamic(tag.Value, other.Value) {
			return false
		}
	}
	return true
}
