// Package tutorial holds the code of docs/tutorial.md.
package tutorial

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

type Filter interface{ isFilter() }

type Match struct {
	treenode.Base[Filter]
	Field, Value string
}

type Not struct {
	treenode.Base[Filter]
	Operand Filter
}

type All struct {
	treenode.Base[Filter]
	Operands []Filter
}

func (*Match) isFilter() {}
func (*Not) isFilter()   {}
func (*All) isFilter()   {}

var search Filter = &All{Operands: []Filter{
	&Match{Field: "author", Value: "ada"},
	&Not{Operand: &Not{Operand: &All{Operands: []Filter{
		&Match{Field: "tag", Value: "go"},
		&Match{Field: "tag", Value: "trees"},
	}}}},
}}

func Example_read() {
	fmt.Print(treenode.TreeString(search))
	for m := range treenode.All[*Match](search) {
		fmt.Println(m.Field, "is", m.Value)
	}
	// Output:
	// All
	// :- Match author, ada
	// +- Not
	//    +- Not
	//       +- All
	//          :- Match tag, go
	//          +- Match tag, trees
	// author is ada
	// tag is go
	// tag is trees
}

func dropDoubleNot(outer *Not) Filter {
	if inner, ok := outer.Operand.(*Not); ok {
		return inner.Operand
	}
	return outer
}

func Example_rewrite() {
	fmt.Print(treenode.TreeString(treenode.TransformUp(search, dropDoubleNot)))
	// Output:
	// All
	// :- Match author, ada
	// +- All
	//    :- Match tag, go
	//    +- Match tag, trees
}

func Example_fail() {
	columns := map[string]string{"author": "users.name"}
	_, err := treenode.TryTransformUp(search, func(m *Match) (Filter, error) {
		column, ok := columns[m.Field]
		if !ok {
			return nil, fmt.Errorf("unknown field %q", m.Field)
		}
		m = treenode.Copy(m)
		m.Field = column
		return m, nil
	})
	fmt.Println(err)
	// Output: unknown field "tag"
}

func flatten(c *treenode.Cursor[Filter], all *All) (Filter, error) {
	if c.InList() {
		c.Delete()
		c.InsertAfter(all.Operands...)
	}
	return all, nil
}

var simplifier = rules.RuleExecutor[Filter]{Batches: []rules.Batch[Filter]{{
	Name:     "Simplify",
	Strategy: rules.FixedPoint(100),
	Rules: []rules.Rule[Filter]{
		{Name: "Flatten", Apply: func(run *rules.Run, f Filter) (Filter, error) {
			return treenode.Rewrite(f, flatten, run.Option())
		}},
		rules.Up[Filter]("DropDoubleNot", "Drops two negations in a row.", dropDoubleNot),
	},
}}}

func TestSimplifier(t *testing.T) {
	got, err := simplifier.Execute(rules.NewRun(t.Context(), rules.WithChecks()), search)
	require.NoError(t, err)

	var want Filter = &All{Operands: []Filter{
		&Match{Field: "author", Value: "ada"},
		&Match{Field: "tag", Value: "go"},
		&Match{Field: "tag", Value: "trees"},
	}}
	treetest.Equal(t, want, got)
	require.Equal(t, want, got)
}
