package layout

import (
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
	if fields := a.body.byCost; len(fields) > 0 && fields[0].Type.plain && fields[0].Type.size == wordSize {
		if at := fields[0].Offset; *(*[wordSize]byte)(unsafe.Add(a.from, at)) != *(*[wordSize]byte)(unsafe.Add(b.from, at)) {
			return false
		}
	}
	c := comparer{strict: true, root: unsafe.Add(b.from, t.baseOffset), unequal: *known}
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
	x, y := (*Base)(unsafe.Add(a, t.baseOffset)).meta, (*Base)(unsafe.Add(b, t.baseOffset)).meta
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
	if unsafe.Add(b, t.baseOffset) == c.root && replacement.Tags == nil {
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
