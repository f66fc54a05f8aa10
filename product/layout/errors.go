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
	// Remedies are calls of which any one, made from init, would cut the cycle.
	Remedies []string

	siblings bool
}

func (e *CycleError) Error() string {
	if e.siblings {
		return fmt.Sprintf("the tree has a cycle through %s, as its nodes link to their parents and siblings: "+
			"say how they list and adopt children, by calling %s from init", strings.Join(e.Fields, " -> "), e.Remedies[0])
	}
	return fmt.Sprintf("the tree has a cycle through %s: tag the field that points back `tree:\"-\"`, or call %s from init",
		strings.Join(e.Fields, " -> "), strings.Join(e.Remedies, " or "))
}

// runaway is a descent that had to be halted. On the way back up it learns whether the node
// where it halted was its own ancestor.
type runaway struct {
	node   Identity
	places []*Place // from the bottom up
	closed bool     // places is exactly one lap of a cycle
	entry  *Place   // the nearest field above that lap
}

func (r *runaway) explain() error {
	if !r.closed {
		return &DepthError{Parent: r.places[0].Owner.Reflect, Field: r.places[0].Field}
	}
	e := &CycleError{}
	add := func(list *[]string, item string) {
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	var linked *Type
	for _, p := range slices.Backward(r.places) {
		add(&e.Fields, p.Name())
		if linked == nil && p.linksSiblings() {
			linked = p.Owner
		}
		if p.Type.Kind == reflect.Pointer && (p.contents != nil || p.Role == Other && p.Type.Family == nil) {
			add(&e.Remedies, fmt.Sprintf("product.Opaque[%s]()", p.Type))
		}
		if p.Field != "" {
			add(&e.Remedies, p.notChildren())
		}
	}
	if linked != nil { // cutting links would leave a sibling as a child, which a replacement drops
		e.siblings, e.Remedies = true, []string{fmt.Sprintf("treenode.Linked[%s](children, adopt)", linked)}
	}
	if e.Remedies == nil && r.entry != nil {
		e.Remedies = []string{r.entry.notChildren()}
	} else if e.Remedies == nil {
		e.Remedies = []string{"treenode.NotChildren for the field that holds it"}
	}
	return e
}

func (p *Place) notChildren() string {
	return fmt.Sprintf("treenode.NotChildren[%s](%q)", p.Owner, p.Field)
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
