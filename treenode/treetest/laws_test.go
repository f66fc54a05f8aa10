package treetest_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

func TestTheFixturesKeepTheLaws(t *testing.T) {
	setFlag(t, "rapid.checks", "20")
	var s spy
	treetest.CheckLaws(&s, plans())
	treetest.CheckLaws(&s, treetest.Trees(zoo.Prototypes(), treetest.AllowNil(), treetest.AllowSharing()))
	treetest.CheckLaws(&s, treetest.Trees([]*call{{}}))
	treetest.CheckLaws(&s, treetest.Trees([]suspect{&list{}, &declares{}}))
	assert.Empty(t, s.errors)
	assert.Equal(t, 4, strings.Count(s.logs, "passed on"))
}

// suspect is a family in which each leaf but declares breaks one law.
type suspect interface{ isSuspect() }

type base struct{ treenode.Base[suspect] }

func (base) isSuspect() {}

type list struct {
	base
	Items []suspect
}

var random = treenode.NewPattern("random")

type declares struct {
	base
	Random bool
}

func (d *declares) NodePatterns() []treenode.Pattern {
	if d.Random {
		return []treenode.Pattern{random}
	}
	return nil
}

type hides struct {
	base
	Value any
}

type foreignBase struct{ treenode.Base[zoo.Node] }

func (*foreignBase) isSuspect() {}

type byAddress struct{ base }

func (a *byAddress) Equal(b *byAddress) bool { return a == b }

type caseless struct {
	base
	Name string
}

func (a *caseless) Equal(b *caseless) bool { return strings.EqualFold(a.Name, b.Name) }
func (a *caseless) Hash() uint64           { return uint64(a.Name[0]) }

type atMost struct {
	base
	N int8
}

func (a *atMost) Equal(b *atMost) bool { return a.N <= b.N }

type near struct {
	base
	N int8
}

func (a *near) Equal(b *near) bool { return max(int(a.N)-int(b.N), int(b.N)-int(a.N)) <= 1 }

var counter atomic.Uint64

type unsteadyHash struct{ base }

func (*unsteadyHash) Equal(*unsteadyHash) bool { return true }
func (*unsteadyHash) Hash() uint64             { return counter.Add(1) }

type ticket struct{ id *int }

func (a ticket) Equal(b ticket) bool { return a.id == b.id }

type uncopyable struct {
	base
	Ticket ticket
}

type fickle struct{ base }

func (*fickle) NodePatterns() []treenode.Pattern {
	if counter.Add(1)%3 == 0 {
		return nil
	}
	return []treenode.Pattern{random}
}

func TestCheckLawsFindsWhatBreaksThem(t *testing.T) {
	setFlag(t, "rapid.seed", "1")
	setFlag(t, "rapid.checks", "20")
	for want, leaves := range map[string][]suspect{
		"validity does not hold: treenode: map[*treetest_test.list]bool hides": {&hides{Value: map[*list]bool{{}: true}}},
		"but the Base declares zoo.Node":                                       {&foreignBase{}},
		"equality does not hold: the tree does not equal a copy":               {&byAddress{}},
		"but their hashes differ":                                              {&caseless{Name: "a"}, &caseless{Name: "A"}},
		"but not the other way round":                                          {&atMost{}},
		"but not all that the second equals":                                   {&near{}},
		"a copy of the tree has another hash":                                  {&unsteadyHash{}},
		"deep copy does not hold":                                              {&uncopyable{}},
		"pruning does not hold: pruning by random misses":                      {&fickle{}},
	} {
		t.Run(want, func(t *testing.T) {
			message := failureOf(t, func(t rapid.TB) bool {
				treetest.CheckLaws(t, treetest.Trees(append(leaves, &list{})))
				return false
			})
			assert.Contains(t, message, want)
			assert.LessOrEqual(t, len(treeIn(t, message)), 4, message)
		})
	}
}
