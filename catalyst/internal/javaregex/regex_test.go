package javaregex_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/internal/javaregex"
)

func anySize(int) error { return nil }

func TestReplaceAll(t *testing.T) {
	for _, c := range []struct{ why, pattern, text, replacement, want string }{
		{"empty matches", ``, "é2", "-", "-é-2-"},
		{"an empty match follows a full one", `l*`, "alb", `\$`, "$a$$b$"},
		{"short classes are ASCII", `\w`, "aß_٣", ".", ".ß.٣"},
		{"unless asked", `(?U)\w`, "aß", ".", ".."},
		{"POSIX names", `[\p{Punct}\P{ASCII}]`, "a[é_", "", "a"},
		{"scripts", `\p{IsHan}`, "a茶", "", "a"},
		{"blocks", `\p{InGreek}|\P{InBasic_Latin}x`, "aαéxé", "", "aé"},
		{"a pair of surrogates", `\uD83D\uDE00`, "a😀", "", "a"},
		{"a range ignores the case of ASCII alone", `(?i)[a-cа-я]`, "BЖж", "", "Ж"},
		{"a long run", `^[a-z]*$`, strings.Repeat("a", 200_000), "-", "-"},
		{"intersection", `[a-z&&[^aeiou]]`, "padded", "_", "_a__e_"},
		{"a negated class covers its nested ones", `[^a[b]]`, "abc", "_", "ab_"},
		{"a bracket and a dash as members", `[]a-]`, "]-ab", "", "b"},
		{"a dash after a named class", `[\d-x]`, "1-xy", "", "y"},
		{"quoting", `\Q.*\E`, "a.*b", "", "ab"},
		{"possessive quantifiers", `a++a`, "aaa", "", "aaa"},
		{"a dot stops at a carriage return", `a.`, "a\rab", "", "a\r"},
		{"unless asked", `(?s)a.`, "a\rab", "", ""},
		{"the end may precede a last line break", `b$`, "b\nb\r\n", "", "b\n\r\n"},
		{"line starts", `(?m)^`, "a\r\nb\n", ">", ">a\r\n>b\n"},
		{"case is ignored in ASCII alone", `(?i)é|a`, "ÉA", "", "É"},
		{"flags end with their group", `((?i)a)a`, "AAa", "", "A"},
		{"named groups are numbered in order", `(?<x>a)(b)`, "ab", "$2$1${x}", "baa"},
		{"digits that number no group are text", `(l)\1`, "hello", "$10", "hel0o"},
		{"lookaround", `(?<=\d)(?=(\d{3})+$)`, "1234567", ",", "1,234,567"},
		{"character codes", `\x41\u00e9\0101`, "AéA", "", ""},
	} {
		compiled, err := javaregex.Compiler(t.Context())(c.pattern)
		require.NoError(t, err, c.why)
		got, err := compiled.ReplaceAll(c.text, c.replacement, anySize)
		require.NoError(t, err, c.why)
		assert.Equal(t, c.want, got, c.why)
	}
}

func TestFirstGroup(t *testing.T) {
	compiled, err := javaregex.Compiler(t.Context())(`(x)?(l+)`)
	require.NoError(t, err)
	for n, want := range []string{"ll", "", "ll"} {
		got, found, err := compiled.FirstGroup("héllo, world", n)
		require.NoError(t, err)
		assert.True(t, found)
		assert.Equal(t, want, got)
	}
	_, _, err = compiled.FirstGroup("héllo", 3)
	require.ErrorContains(t, err, "REGEX_GROUP_INDEX")
	_, found, err := compiled.FirstGroup("none", 3)
	require.NoError(t, err)
	assert.False(t, found)
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		why, pattern, text string
		limit              int
		want               []string
	}{
		{"empty parts stay", `,`, ",a,,", 0, []string{"", "a", "", ""}},
		{"the last part holds the rest", `,`, "a,b,c", 2, []string{"a", "b,c"}},
		{"an empty match at the start parts nothing", `x*`, "abc", 2, []string{"a", "bc"}},
		{"one at the end does", `$`, "ab", 0, []string{"ab", ""}},
		{"unless the pattern is empty", ``, "aé", 0, []string{"a", "é"}},
		{"there is always a part", ``, "", 0, []string{""}},
	} {
		compiled, err := javaregex.Compiler(t.Context())(c.pattern)
		require.NoError(t, err, c.why)
		var got []string
		require.NoError(t, compiled.Split(c.text, c.limit, func(part string) error {
			got = append(got, part)
			return nil
		}), c.why)
		assert.Equal(t, c.want, got, c.why)
	}
}

func TestErrors(t *testing.T) {
	for _, pattern := range []string{`(`, `)`, `[a`, `a{`, `{"`, `*`, `\`, `\y`, `\u12`, `(?P<x>a)`, `\p{Nothing}`, `[z-a]`} {
		_, err := javaregex.Compiler(t.Context())(pattern)
		require.Error(t, err, pattern)
	}
	compiled, err := javaregex.Compiler(t.Context())(`a`)
	require.NoError(t, err)
	for _, replacement := range []string{`$`, `\`, `$1`, `$x`, `${x}`} {
		_, err := compiled.ReplaceAll("a", replacement, anySize)
		require.Error(t, err, replacement)
	}
}

func TestCancellationEndsAMatchThatBacktracks(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	re, err := javaregex.Compiler(ctx)(`(a+)+\1b`)
	require.NoError(t, err)
	cancel()
	_, err = re.Contains(strings.Repeat("a", 60) + "cb")
	assert.ErrorIs(t, err, context.Canceled)
}
