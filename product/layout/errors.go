package layout

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// ReplacementError reports a node that the field it was meant for cannot hold.
type ReplacementError struct {
	Parent reflect.Type // the struct that declares Field, or nil at the root
	Field  string
	Want   reflect.Type // what the slot holds
	Got    reflect.Type // nil for a nil replacement

	family *Type // that would hold both the root and Got
}

func (e *ReplacementError) Error() string {
	if e.Parent == nil {
		got := "nil"
		if e.Got != nil {
			got = Of(e.Got).String()
		}
		return fmt.Sprintf("the root was passed as %s and cannot become %s: pass it as its family, as in TransformUp[%s]", Of(e.Want), got, cmp.Or(e.family, TypeFor[any]()))
	}
	slot := (&Place{Owner: Of(e.Parent), Field: e.Field}).Name()
	switch want := Of(e.Want); e.Got {
	case nil:
		return fmt.Sprintf("%s holds %s and cannot be nil: return that type there, or rewrite the parent", slot, want)
	case reflect.TypeFor[Splice]():
		return fmt.Sprintf("%s is not a slice of nodes: delete and insert only where the Cursor's InList is true", slot)
	default:
		return fmt.Sprintf("%s holds %s and cannot take %s: return that type there, rewrite the parent, or widen the field's type",
			slot, want, Of(e.Got))
	}
}

// Misfit returns the error for a node that p cannot hold.
func Misfit(p *Place, node any) error {
	return &ReplacementError{Parent: p.Owner.Reflect, Field: p.Field, Want: p.Type.Reflect, Got: reflect.TypeOf(node)}
}

// RootMisfit returns the error for a result that a root of type want cannot hold, though one of the family could.
func RootMisfit(want, family *Type, node any) error {
	return &ReplacementError{Want: want.Reflect, Got: reflect.TypeOf(node), family: family}
}

// OverlapError reports a slice that is a view of an array beside it, so that each slot would be visited twice.
type OverlapError struct {
	Parent       reflect.Type // the struct that declares Array
	Array, Slice string
}

func (e *OverlapError) Error() string {
	return fmt.Sprintf("%s.%s is the storage of the slice %s, so its items would be visited twice: "+
		"tag it `tree:\"-\"`, or call treenode.NotChildren[%[1]s](%[2]q) from init", Of(e.Parent), e.Array, e.Slice)
}

// DepthError reports a tree that is deeper than MaxDepth, or that a rule keeps deepening.
type DepthError struct {
	Parent reflect.Type // the struct that declares Field
	Field  string       // where the limit was reached
}

func (e *DepthError) Error() string {
	return fmt.Sprintf("the tree is more than %d levels deep at %s: hold long lists in slices, and "+
		"apply a rule that wraps its own match bottom-up, as top-down it matches again for ever",
		MaxDepth, (&Place{Owner: Of(e.Parent), Field: e.Field}).Name())
}

// CycleError reports a node that contains itself.
type CycleError struct {
	// Fields are the distinct fields on the cycle, in order, such as "parse.ListNode.tr".
	Fields []string
	// Remedies has the call that, made from init, cuts the cycle where it leads back.
	Remedies []string

	siblings bool
}

func (e *CycleError) Error() string {
	if e.siblings {
		return fmt.Sprintf("the tree has a cycle through %s, as its nodes link to their parents and siblings: "+
			"say how they list and adopt children, by calling %s from init", strings.Join(e.Fields, " -> "), e.Remedies[0])
	}
	return fmt.Sprintf("the tree has a cycle through %s: tag the field that points back `tree:\"-\"`, or call %s from init",
		strings.Join(e.Fields, " -> "), e.Remedies[0])
}

// runaway is the way, from the bottom up, of a descent that had to be halted.
type runaway []passage

// A passage is a node or container, and the place by which the descent left it. Either may be zero.
type passage struct {
	node Identity
	left *Place
}

func (r runaway) explain() error {
	var places []*Place           // from the top
	entered := map[Identity]int{} // how many of them lead to each node
	for _, p := range slices.Backward(r) {
		if start, again := entered[p.node]; again && p.node != (Identity{}) {
			return cycleError(places, start)
		}
		if entered[p.node] = len(places); p.left != nil {
			places = append(places, p.left)
		}
	}
	last := places[len(places)-1]
	return &DepthError{Parent: last.Owner.Reflect, Field: last.Field}
}

// cycleError describes the cycle that places[start:] form. It advises to cut only the field that
// leads back, as cutting another would hide nodes from every rule.
func cycleError(places []*Place, start int) *CycleError {
	e, lap := &CycleError{Remedies: []string{"treenode.NotChildren for the field that holds it"}}, places[start:]
	for _, p := range lap {
		if !slices.Contains(e.Fields, p.Name()) {
			e.Fields = append(e.Fields, p.Name())
		}
	}
	if i := slices.IndexFunc(lap, (*Place).linksSiblings); i >= 0 { // cut links would leave a sibling as a child, which a replacement drops
		e.siblings, e.Remedies[0] = true, fmt.Sprintf("treenode.Linked[%s](children, adopt)", lap[i].Owner)
		return e
	}
	// A descent that began below the top meets the cycle's fields in another order.
	if i := slices.IndexFunc(lap, func(p *Place) bool { return strings.Contains(strings.ToLower(p.Field), "parent") }); i >= 0 {
		places = lap[:i+1]
	}
	for _, p := range places {
		if p.Field != "" {
			e.Remedies[0] = fmt.Sprintf("treenode.NotChildren[%s](%q)", p.Owner, p.Field)
		}
	}
	return e
}

// linksSiblings reports whether the struct that declares p looks like one of a linked tree: it has
// three or more fields of p's type, and the name of one says that it leads sideways.
func (p *Place) linksSiblings() bool {
	links, sideways := 0, false
	for _, f := range p.Owner.Elements {
		if name := strings.ToLower(f.Name); f.Type == p.Type {
			links, sideways = links+1, sideways || strings.HasPrefix(name, "next") || strings.Contains(name, "sibling")
		}
	}
	return links >= 3 && sideways
}
