package like_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/expressions/internal/like"
)

func matches(t require.TestingT, pattern like.Pattern, text string) bool {
	matched, err := pattern.Match(text, func() error { return nil })
	require.NoError(t, err)
	return matched
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringOfN(rapid.RuneFrom([]rune("aé%_")), 0, 6, -1).Draw(t, "pattern")
		text := rapid.StringOfN(rapid.RuneFrom([]rune("aé\n")), 0, 6, -1).Draw(t, "text")
		want := regexp.MustCompile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		compiled, err := like.Compile(pattern, '\\')
		require.NoError(t, err)
		require.Equal(t, want.MatchString(text), matches(t, compiled, text))
	})
}

func TestEscapes(t *testing.T) {
	compiled, err := like.Compile("/_5/%//", '/')
	require.NoError(t, err)
	assert.True(t, matches(t, compiled, "_5%/"))
	assert.False(t, matches(t, compiled, "x50/"))

	_, err = like.Compile("a/", '/')
	require.ErrorIs(t, err, like.ErrEscapeAtEnd)
	_, err = like.Compile("a/b", '/')
	require.ErrorIs(t, err, like.ErrEscapeInMiddle)
}
