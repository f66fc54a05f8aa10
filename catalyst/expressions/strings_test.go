package expressions_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func TestMultiLikeIsARunOfLikes(t *testing.T) {
	orNull := func(pattern string) *rapid.Generator[*expressions.Literal] {
		return rapid.OneOf(rapid.Map(rapid.StringMatching(pattern), expressions.Lit[string]), rapid.Just(expressions.Null(types.String)))
	}
	rapid.Check(t, func(t *rapid.T) {
		multi := &expressions.MultiLike{
			Unary:    expressions.Unary{Child: orNull(`[aé]{0,3}`).Draw(t, "value")},
			Patterns: rapid.SliceOfN(orNull(`[aé%_]{0,3}`), 1, 4).Draw(t, "patterns"),
			All:      rapid.Bool().Draw(t, "all"), Negated: rapid.Bool().Draw(t, "negated"),
		}
		var run expressions.Expression = expressions.Lit(multi.All)
		for _, pattern := range multi.Patterns {
			var test expressions.Expression = expressions.NewLike(multi.Child, pattern, expressions.DefaultEscape)
			if multi.Negated {
				test = expressions.NewNot(test)
			}
			if multi.All {
				run = expressions.NewAnd(run, test)
			} else {
				run = expressions.NewOr(run, test)
			}
		}
		want, err := expressions.Eval(run, expressions.Env{})
		require.NoError(t, err)
		got, err := expressions.Eval(multi, expressions.Env{})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}

func TestStringNodes(t *testing.T) {
	tea, bytes := expressions.Lit("tea"), expressions.NewLiteral("\x00", types.Binary)
	ones := expressions.NewArray(expressions.Lit(1))
	for _, c := range []struct {
		node    expressions.Expression
		printed string
		want    any
	}{
		{expressions.NewConcat(), "concat()", ""},
		{expressions.NewConcat(tea, tea), "concat(tea, tea)", "teatea"},
		{expressions.NewConcat(bytes, bytes), "concat(0x00, 0x00)", "\x00\x00"},
		{expressions.NewConcat(ones, ones), "concat(array(1), array(1))", types.Row{int32(1), int32(1)}},
		{expressions.NewStartsWith(tea, expressions.Lit("te")), "StartsWith(tea, te)", true},
		{expressions.NewEndsWith(tea, expressions.Lit("te")), "EndsWith(tea, te)", false},
		{expressions.NewContains(tea, expressions.Lit("e")), "Contains(tea, e)", true},
		{expressions.NewLike(tea, expressions.Lit("t#_a"), '#'), "tea LIKE t#_a ESCAPE '#'", false},
		{&expressions.MultiLike{Unary: expressions.Unary{Child: tea}, Patterns: []*expressions.Literal{tea}, All: true, Negated: true}, "notlikeall(tea, tea)", false},
	} {
		require.True(t, expressions.Resolved(c.node), c.printed)
		assert.Equal(t, c.printed, expressions.String(c.node))
		got, err := expressions.Eval(c.node, expressions.Env{})
		require.NoError(t, err, c.printed)
		assert.Equal(t, c.want, got, c.printed)
	}
}

func TestStringNodesFail(t *testing.T) {
	tea := expressions.Lit("tea")
	for class, node := range map[string]expressions.Expression{
		"INVALID_FORMAT.ESC_AT_THE_END":    expressions.NewLike(tea, expressions.Lit("t#"), '#'),
		"INVALID_FORMAT.ESC_IN_THE_MIDDLE": expressions.NewLike(tea, expressions.Lit("t#ea"), '#'),
		"EXCEED_LIMIT_LENGTH":              expressions.NewConcat(tea, tea),
	} {
		_, err := expressions.Eval(node, expressions.Env{MemoryLimit: 5})
		assert.Equal(t, class, sqlerr.ClassOf(err))
	}
}
