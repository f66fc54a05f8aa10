package layout

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// Compared returns the fields that Equal compares in t's struct, the cheapest first. Those of
// embedded structs are among them.
func (t *Type) Compared() []Field { return t.Body().byCost }

// Load returns one of the Compared fields of the draft's source. A nil of any kind is nil.
func (d *Draft) Load(f *Field) any {
	if f.Type.hasMethods {
		return *(*methodful)(unsafe.Add(d.from, f.Offset))
	}
	return f.Type.load(unsafe.Add(d.from, f.Offset))
}

// Agrees reports whether the sources of two drafts of one type are Equal in a Compared field.
func (d *Draft) Agrees(other *Draft, f *Field) bool {
	a, b := unsafe.Add(d.from, f.Offset), unsafe.Add(other.from, f.Offset)
	if same := f.Type.sameWords(a, b); same || f.Type.plain && f.Type.lastWord >= 0 {
		return same
	}
	var c comparer
	return c.values(f.Type, a, b) && c.finish()
}

// Sieve is some words that a struct must have. It rules out most nodes that a pattern cannot
// match, at about the cost of a type switch.
type Sieve []sieveTest

type sieveTest struct {
	via          uintptr // one more than the offset of the pointer to follow first, or 0
	offset, word uintptr
}

// WithType returns s, asking also that a field holds a value of the same type as like.
func (s Sieve) WithType(f *Field, like any) Sieve {
	if f.Type.Kind != reflect.Interface || f.Type.equal != nil || like == nil {
		return s
	}
	word, _ := f.Type.Accepts(like)
	return append(s, sieveTest{0, f.Offset, uintptr(word.p)})
}

// WithValue returns s, asking also for as much of the model's value of a field as one word tells.
func (s Sieve) WithValue(model *Draft, f *Field) Sieve {
	switch t := f.Type; {
	case t.plain && t.size == wordSize && t.Kind != reflect.Array:
		return s.with(model, f.Offset)
	case t.Kind == reflect.String && t.equal == nil:
		return s.with(model, f.Offset+wordSize)
	default:
		return s.WithType(f, model.Load(f))
	}
}

func (s Sieve) with(model *Draft, offset uintptr) Sieve {
	return append(s, sieveTest{0, offset, *(*uintptr)(unsafe.Add(model.from, offset))})
}

// WithNested returns s, asking also for the words of inner in the struct that a field points to.
// s must have asked for that struct's type.
func (s Sieve) WithNested(f *Field, inner Sieve) Sieve {
	for _, test := range inner {
		if test.via == 0 && f.Type.equal == nil {
			test.via = f.Offset + f.Type.size - wordSize + 1
			s = append(s, test)
		}
	}
	return s
}

// Sieves is up to 64 sieves for one type, which share their tests.
type Sieves struct {
	all   uint64
	tests []sharedTest // those that follow no pointer first
}

type sharedTest struct {
	sieveTest
	sieves uint64 // that have the test
}

// Add makes s the i'th of the sieves.
func (all *Sieves) Add(i int, s Sieve) {
	all.all |= 1 << i
	for _, test := range s {
		at := slices.IndexFunc(all.tests, func(known sharedTest) bool { return known.sieveTest == test })
		if at < 0 {
			at, all.tests = len(all.tests), append(all.tests, sharedTest{sieveTest: test})
		}
		all.tests[at].sieves |= 1 << i
	}
	slices.SortStableFunc(all.tests, func(a, b sharedTest) int { return cmp.Compare(a.via, b.via) })
}

// Passed returns a bit for each sieve whose words node has. It is written to take few branches, as
// those on a tree's shape cannot be predicted.
func (all *Sieves) Passed(node Identity) uint64 {
	passed := all.all
	for i := range all.tests {
		test, at := &all.tests[i], node.data
		if test.via != 0 {
			if passed&test.sieves == 0 { // the field may hold another type
				continue
			}
			if at = pointerAt(unsafe.Add(at, test.via-1)); at == nil {
				passed &^= test.sieves
				continue
			}
		}
		if failed := passed &^ test.sieves; *(*uintptr)(unsafe.Add(at, test.offset)) != test.word {
			passed = failed
		}
	}
	return passed
}
