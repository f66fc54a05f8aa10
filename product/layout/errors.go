package layout

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// ReplacementError reports a node that the field it was meant for cannot hold.
type ReplacementError struct {
	Parent reflect.Type // the struct that declares Field
	Field  string
	Want   reflect.Type // what the slot holds
	Got    reflect.Type // nil for a nil replacement
}

func (e *ReplacementError) Error() string {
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
}

func (e *CycleError) Error() string {
	return fmt.Sprintf("the tree has a cycle through %s: tag the field that points back `tree:\"-\"`, or call %s from init",
		strings.Join(e.Fields, " -> "), strings.Join(e.Remedies, " or "))
}

// runaway is a descent that had to be halted. On the way back up it learns whether the node
// where it halted was its own ancestor.
type runaway struct {
	node   Identity
	places []*Place // from the bottom up
	closed bool     // places is exactly one lap of a cycle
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
	for _, p := range slices.Backward(r.places) {
		add(&e.Fields, p.Name())
		if p.contents != nil && p.Type.Kind == reflect.Pointer {
			add(&e.Remedies, fmt.Sprintf("product.Opaque[%s]()", p.Type))
		}
		if p.Field != "" {
			add(&e.Remedies, fmt.Sprintf("treenode.NotChildren[%s](%q)", p.Owner, p.Field))
		}
	}
	if e.Remedies == nil {
		e.Remedies = []string{"treenode.NotChildren for the field that holds it"}
	}
	return e
}
