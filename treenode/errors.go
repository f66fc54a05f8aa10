package treenode

import (
	"fmt"
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// MaxDepth is the number of levels that a tree may have. Past it a traversal gives a [*DepthError].
const MaxDepth = layout.MaxDepth

// ReplacementError reports a node that the field it was meant for cannot hold. Its fields are
// Parent, Field, Want and Got.
type ReplacementError = layout.ReplacementError

// CycleError reports a node that contains itself. It lists the Fields on the cycle, and in
// Remedies the call that cuts it.
type CycleError = layout.CycleError

// DepthError reports a tree deeper than [MaxDepth], or a top-down rule that wraps its own
// match for ever. Its fields are Parent and Field.
type DepthError = layout.DepthError

// OverlapError reports an array that is the storage of a slice beside it, so that each of its
// slots would be visited twice. Its fields are Parent, Array and Slice.
type OverlapError = layout.OverlapError

// FamilyError reports a call whose family type argument is not the family of the nodes.
// Go infers such a one from Children(&Add{...}), or from a rule for queryplan that returns *Lit.
type FamilyError struct {
	Node      reflect.Type
	Field     string // a field of Node that shows the family; empty where a Base declares it
	Got, Want reflect.Type
}

func (e *FamilyError) Error() string {
	evidence := "the Base declares"
	if e.Field != "" {
		evidence = e.Field + " holds"
	}
	return fmt.Sprintf("treenode: the family for %s was taken to be %s, but %s %s: "+
		"give the node the type %[4]s, let a rule return %[4]s, or write the type argument [%[4]s]",
		nameOf(e.Node), nameOf(e.Got), evidence, nameOf(e.Want))
}

// RuleTypeError reports a rule on Lit where the nodes are *Lit, or the reverse, and a rule for
// queryplan whose parameter is not of the family that it is to rewrite.
type RuleTypeError struct {
	Param, Family reflect.Type
	Instead       reflect.Type // the type that was probably meant, or nil
}

func (e *RuleTypeError) Error() string {
	advice := "take one of its node types, or an interface that embeds " + nameOf(e.Family)
	if e.Instead != nil {
		advice = fmt.Sprintf("the nodes are %s, so take %[1]s", nameOf(e.Instead))
	}
	return fmt.Sprintf("treenode: a rule on %s can never apply to a tree of %s: %s", nameOf(e.Param), nameOf(e.Family), advice)
}

// ChildCountError reports a wrong number of children given to [WithNewChildren], or a node that has
// not exactly one where [OnlyChild] or [WithChild] needs that.
type ChildCountError struct {
	Node      reflect.Type
	Got, Want int
}

func (e *ChildCountError) Error() string {
	return fmt.Sprintf("treenode: this %s has %d children, but the call is for %d: Children tells how many there are",
		nameOf(e.Node), e.Want, e.Got)
}

// NoBaseError reports an attempt to put an origin or a tag on a node without a [Base].
type NoBaseError struct{ Node reflect.Type }

func (e *NoBaseError) Error() string {
	return fmt.Sprintf("treenode: %s cannot carry an origin or tags: embed treenode.Base in it", nameOf(e.Node))
}

// PruningError reports, in check mode, a change that pruning would have hidden.
type PruningError struct {
	Node        any  // what the rule would change
	Ineffective bool // a mark of WithRuleID hid it, and not the patterns
}

func (e *PruningError) Error() string {
	advice := "its patterns fail the pruning condition: widen the condition"
	if e.Ineffective {
		advice = "the rule left it alone before: drop WithRuleID, as the rule depends on more than the subtree"
	}
	return fmt.Sprintf("treenode: the rule applies to a %s in a subtree that is skipped because %s", layout.TypeOf(e.Node), advice)
}

// MutationError reports, in check mode, a node that was changed in place. For payload behind a
// pointer, Node is the root.
type MutationError struct{ Node any }

func (e *MutationError) Error() string {
	return fmt.Sprintf("treenode: a %s was changed in place: edit a treenode.Copy of it, and clone a slice or map before writing to it",
		layout.TypeOf(e.Node))
}

// HiddenNodeError reports a node that no traversal reaches.
type HiddenNodeError struct {
	Field string // such as "expr.Lit.Value"
	Node  reflect.Type
}

func (e *HiddenNodeError) Error() string {
	return fmt.Sprintf("treenode: %s hides a %s that no traversal reaches: keep nodes out of map keys and of other "+
		"packages' unexported fields, or tag the field `tree:\"-\"` if that is meant", e.Field, nameOf(e.Node))
}

func nameOf(r reflect.Type) string { return layout.Of(r).String() }

// check and must turn the result of a Try form into that of its panicking twin.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}
