package collections

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
)

var sets = []*function.Definition{
	{
		Name: "array_distinct", Signature: "(list A:array) A", Nulls: function.Strict, Traits: function.ExactTypes | function.EntersBranches,
		Doc:      "The array with only the first of the elements that are equal.",
		Examples: [][2]string{{"array_distinct(array(5, NULL, 4, 5, NULL))", "[5,null,4]"}},
		Check:    checkOrderable,
		Eval: prepared(types.Keying, func(key keying) function.Eval {
			return function.Of1(func(list array) array { return lists.Filter(list, newSet(key).add) })
		}),
	},
	ofTwoArrays(&function.Definition{
		Name: "array_union", Signature: "(a array<T>, b array<T>) array<T>", Nulls: function.Strict,
		Doc:      "The distinct elements that either array has.",
		Examples: [][2]string{{"array_union(array(5, 4), array(4, 6))", "[5,4,6]"}},
	}, func(key keying, a, b array) any { return lists.Filter(slices.Concat(a, b), newSet(key).add) }),
	ofTwoArrays(&function.Definition{
		Name: "array_intersect", Signature: "(a array<T>, b array<T>) array<T>", Nulls: function.Strict,
		Doc:      "The distinct elements that both arrays have.",
		Examples: [][2]string{{"array_intersect(array(5, 4, 4), array(4, 6))", "[4]"}},
		Type: func(args function.Args) types.DataType {
			a, _ := args[0].DataType().(types.ArrayType)
			b, _ := args[1].DataType().(types.ArrayType)
			return types.ArrayType{Element: elementType(args), ContainsNull: a.ContainsNull && b.ContainsNull}
		},
	}, func(key keying, a, b array) any {
		return lists.Filter(lists.Filter(a, newSet(key, b...).has), newSet(key).add)
	}),
	ofTwoArrays(&function.Definition{
		Name: "array_except", Signature: "(a A:array<T>, b array<T>) A", Nulls: function.Strict,
		Doc:      "The distinct elements that the first array has and the second lacks.",
		Examples: [][2]string{{"array_except(array(5, 4, 5), array(4, 6))", "[5]"}},
	}, func(key keying, a, b array) any { return lists.Filter(a, newSet(key, b...).add) }),
	ofTwoArrays(&function.Definition{
		Name: "arrays_overlap", Signature: "(a array<T>, b array<T>) boolean", Nulls: function.StrictOrNull,
		Doc:      "Whether two arrays share an element. If they do not, neither is empty and one holds a NULL, the answer is NULL.",
		Examples: [][2]string{{"arrays_overlap(array(5, 4), array(4, 6)), arrays_overlap(array(5), array(NULL))", "true\tNULL"}},
		Nullable: mayMeetNull,
	}, func(key keying, a, b array) any {
		if len(a) == 0 || len(b) == 0 {
			return false
		}
		inB := newSet(key, b...)
		return foundOrUnknown(slices.ContainsFunc(a, func(element any) bool { return element != nil && inB.has(element) }), a, b)
	}),
}

// ofTwoArrays completes the definition of a function that compares the elements of two arrays.
func ofTwoArrays(d *function.Definition, compute func(key keying, a, b array) any) *function.Definition {
	areArrays := func(args function.Args) bool {
		return types.AnyArray.Accepts(args[0].DataType()) && types.AnyArray.Accepts(args[1].DataType())
	}
	d.Inputs = func(args function.Args) []types.Expected {
		if areArrays(args) {
			if common, ok := meet(partOf(args[0]), partOf(args[1]), types.TightestCommonType); ok {
				return []types.Expected{withPart(args[0].DataType(), common), withPart(args[1].DataType(), common)}
			}
		}
		return nil
	}
	d.Check = func(args function.Args) *expressions.Mismatch {
		if !areArrays(args) || expressions.CheckSameType(args...) != nil {
			return expressions.Mismatchf("BINARY_ARRAY_DIFF_TYPES",
				"the arguments must be arrays of one type, but are %s and %s", args[0].DataType(), args[1].DataType())
		}
		return checkOrderable(args)
	}
	d.Eval = bounded(prepared(types.Keying, func(key keying) function.Eval {
		return function.Of2(func(a, b array) any { return compute(key, a, b) })
	}))
	return d
}

// keying is what types.Keying returns.
type keying = func(key []byte, value any) []byte

// A set numbers the distinct values of one type, among which NULL may be, in the order in which it meets them.
type set struct {
	appendKey keying
	key       []byte
	positions map[string]int
}

func newSet(appendKey keying, values ...any) *set {
	s := &set{appendKey: appendKey, positions: map[string]int{}}
	for _, value := range values {
		s.add(value)
	}
	return s
}

func (s *set) position(value any) (int, bool) {
	s.key = s.appendKey(s.key[:0], value)
	i, ok := s.positions[string(s.key)]
	return i, ok
}

func (s *set) has(value any) bool {
	_, ok := s.position(value)
	return ok
}

// add reports whether the value is new.
func (s *set) add(value any) bool {
	if s.has(value) {
		return false
	}
	s.positions[string(s.key)] = len(s.positions)
	return true
}
