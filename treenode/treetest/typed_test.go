package treetest_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

// A language of blocks, in which a declaration is in scope for what follows it.
type (
	term interface {
		typeIn(scope map[string]string) string
	}
	truth   struct{}
	number  struct{ N int }
	use     struct{ Name string }
	less    struct{ Left, Right term }
	declare struct {
		Name, Type string
		Value      term
	}
	block struct {
		Declarations []*declare
		Result       term
	}
)

func (*truth) typeIn(map[string]string) string        { return "bool" }
func (*number) typeIn(map[string]string) string       { return "int" }
func (u *use) typeIn(scope map[string]string) string  { return scope[u.Name] }
func (*declare) typeIn(map[string]string) (no string) { return no }

func (l *less) typeIn(scope map[string]string) string {
	if l.Left.typeIn(scope) == "int" && l.Right.typeIn(scope) == "int" {
		return "bool"
	}
	return ""
}

func (b *block) typeIn(scope map[string]string) string {
	scope = maps.Clone(scope)
	for _, d := range b.Declarations {
		if d.Value.typeIn(scope) != d.Type {
			return ""
		}
		scope[d.Name] = d.Type
	}
	return b.Result.typeIn(scope)
}

var (
	terms     = []term{&truth{}, &number{}, &use{}, &less{}, &declare{}, &block{}}
	termRules = []any{
		func(*truth) treetest.Typing { return treetest.Is("bool") },
		func(*number) treetest.Typing { return treetest.Is("int") },
		func(_ *use, t string) treetest.Typing { return treetest.Is(t).Uses("Name") },
		func(*less) treetest.Typing { return treetest.Is("bool").With("Left", "int").With("Right", "int") },
		func(_ *declare, t string) treetest.Typing {
			return treetest.Is(nil).Holds("Type", t).With("Value", t).Binds("Name", t)
		},
		func(_ *block, t string) treetest.Typing {
			return treetest.Is(t).Opens("Declarations").With("Result", t)
		},
	}
	typedTerms = treetest.Trees(terms, treetest.Typed("bool", []string{"int", "bool"}, termRules...), treetest.Free("n", "int"))
)

func TestTypedTreesAreWellTypedAndShrinkSo(t *testing.T) {
	declaredAndUsed := func(u *use) bool { return u.Name != "n" }
	message := failureOf(t, func(outer rapid.TB) bool {
		return treetest.Check(outer, typedTerms, func(inner rapid.TB, tree term) {
			assert.Equal(t, "bool", tree.typeIn(map[string]string{"n": "int"}), treenode.TreeString(tree))
			require.False(inner, treenode.Exists(tree, declaredAndUsed) && treenode.Contains[*less](tree))
		}, treetest.Seed(1))
	})
	assert.Len(t, treeIn(t, message), 6, message)

	treetest.Check(t, typedTerms, func(t rapid.TB, tree term) {
		require.Equal(t, "bool", tree.typeIn(map[string]string{"n": "int"}))
		require.LessOrEqual(t, len(treenode.Map(tree, func(term) int { return 0 })), 30)
	}, treetest.Seed(2), treetest.Runs(1000))
}

type function struct {
	Params []string
	Body   term
}

func (f *function) typeIn(scope map[string]string) string {
	scope = maps.Clone(scope)
	for _, name := range f.Params {
		scope[name] = "int"
	}
	return f.Body.typeIn(scope)
}

func TestABinderOfSeveralNames(t *testing.T) {
	trees := treetest.Trees(append(terms, &function{}), treetest.Typed("int", []string{"int", "bool"}, append(termRules,
		func(_ *function, t string) treetest.Typing {
			return treetest.Is(t).With("Body", t).Binds("Params", "int", "Body")
		})...))
	usesLast := 0
	treetest.Check(t, trees, func(t rapid.TB, tree term) {
		require.Equal(t, "int", tree.typeIn(map[string]string{}))
		if f, ok := tree.(*function); ok && len(f.Params) > 1 && product.Equal(f.Body, &use{f.Params[len(f.Params)-1]}) {
			usesLast++
		}
	}, treetest.Seed(1), treetest.Runs(1000))
	assert.Positive(t, usesLast)
}

func TestTypedRefusesRulesThatCannotHold(t *testing.T) {
	for want, rule := range map[string]any{
		`names the field "Lfet"`:       func(*less) treetest.Typing { return treetest.Is("int").With("Lfet", "int") },
		"has a name in N, which is no": func(*number) treetest.Typing { return treetest.Is("int").Uses("N") },
		"can be typed with Typed's":    func(*number) treetest.Typing { return treetest.Is("float") },
		"which is no prototype's type": func(number) treetest.Typing { return treetest.Is("int") },
		"a rule takes a node and any":  func(*number, int) treetest.Typing { return treetest.Is("int") },
		"says that N holds a string":   func(*number) treetest.Typing { return treetest.Is("int").Holds("N", "1") },
	} {
		assert.ErrorContains(t, recovered(func() { treetest.Trees(terms, treetest.Typed("int", []string{"int"}, rule)) }), want)
	}
}

func TestAWhereThatRejectsNearlyAllFails(t *testing.T) {
	large := treetest.Where(func(tree term) bool { return treenode.Height(tree) > 20 })
	message := failureOf(t, func(t rapid.TB) bool {
		return treetest.Check(t, typedTerms, func(rapid.TB, term) {}, large, treetest.Seed(1))
	})
	assert.Contains(t, message, "next to nothing was checked, as Where rejected")
}
