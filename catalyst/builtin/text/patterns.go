package text

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/builtin/conditional"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/javaregex"
	"github.com/treekit/treekit/catalyst/internal/memo"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// The functions that are also operators.
var (
	ILike = vetted(checkEscape, &function.Definition{
		Name: "ilike", Signature: likeSignature,
		Doc:      "LIKE without regard to case.",
		Examples: [][2]string{{"'Harbour' ILIKE 'hAR%', 'Harbour' ILIKE ALL ('h%', '%R')", "true\ttrue"}},
		Replace: func(args function.Args, env environment) expression {
			return expressions.NewLike(Lower.Of(env, args[0]), Lower.Of(env, args[1]), escapeOf(args, env))
		},
		Print: func(p *expressions.Printer, name string, args function.Args) {
			if !p.IsPlan() {
				args = args[:2]
			}
			p.Call(name, args...)
		},
	})
	RLike = &function.Definition{
		Name: "rlike", Aliases: []string{"regexp", "regexp_like"}, Signature: "(s string, regexp string) boolean",
		Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "Whether a Java regular expression matches any part of a string.",
		Examples: [][2]string{{"'gate 12' RLIKE '[0-9]+$'", "true"}},
		Eval:     withRegexp(func(_ *environment, re *javaregex.Regexp, s string, _ []any) (bool, error) { return re.Contains(s) }),
		Print: func(p *expressions.Printer, name string, args function.Args) {
			if p.IsPlan() {
				name = "rlike"
			}
			p.Call(strings.ToUpper(name), args...)
		},
	}
)

const likeSignature = `(s string, pattern string, escape string = '\') boolean`

var patterns = []*function.Definition{
	{
		Name: "like", Signature: likeSignature,
		Doc:      "Whether a string fits a pattern, in which % is any run of characters and _ any one.",
		Examples: [][2]string{{"like('50%', '_0#%', '#'), 'harbour' LIKE ANY ('p%', '%our')", "true\ttrue"}},
		Build: func(args function.Args, env environment) (expression, error) {
			return expressions.NewLike(args[0], args[1], escapeOf(args, env)), checkEscape(args, env)
		},
	},
	ILike, RLike, extract, extractAll,
	{
		Name: "regexp_substr", Signature: "(s string, regexp string) string",
		Doc:      "The first match of a regular expression, or NULL if there is none or it is empty.",
		Examples: [][2]string{{"regexp_substr('gate 12', '[0-9]+'), regexp_substr('gate', '[0-9]+')", "12\tNULL"}},
		Replace: func(args function.Args, env environment) expression {
			return conditional.NullIf.Of(env, extract.Of(env, args[0], args[1], expressions.Lit(0)), expressions.Lit(""))
		},
	},
	{
		Name: "regexp_count", Signature: "(s string, regexp string) int",
		Doc:      "The number of matches of a regular expression.",
		Examples: [][2]string{{"regexp_count('banana', 'an?')", "3"}},
		Replace: func(args function.Args, env environment) expression {
			return collections.Size.Of(env, extractAll.Of(env, args[0], args[1], expressions.Lit(0)))
		},
	},
	{
		Name: "regexp_instr", Signature: "(s string, regexp string, ignored int = 0) int", Nulls: function.Strict,
		Doc:      "The position of the first match of a regular expression, counted from 1, or 0 if there is none.",
		Examples: [][2]string{{"regexp_instr('gate 12', '[0-9]')", "6"}},
		Eval: withRegexp(func(_ *environment, re *javaregex.Regexp, s string, _ []any) (position int32, err error) {
			err = re.Each(s, 1, func(match javaregex.Match) error {
				position = int32(utf8.RuneCountInString(s[:match.Start])) + 1
				return nil
			})
			return position, err
		}),
	},
	{
		Name: "regexp_replace", Signature: "(s string, regexp string, with string, position const int = 1) string", Nulls: function.Strict,
		Doc:      "Replaces the matches of a regular expression from a position on. In the replacement, $1 stands for the first group.",
		Examples: [][2]string{{"regexp_replace('06/05', '(..)/(..)', '$2-$1')", "05-06"}},
		Check: func(args function.Args) *expressions.Mismatch {
			if position, _ := expressions.Eval(args[3], environment{}); position != nil && position.(int32) < 1 {
				return expressions.Mismatchf("VALUE_OUT_OF_RANGE", "the position must be positive, not %d", position)
			}
			return nil
		},
		Eval: withRegexp(replaceMatches),
	},
	{
		Name: "split", Signature: "(s string, regexp string, limit int = -1) array<string!>", Nulls: function.Strict,
		Doc:      "The parts between the matches of a regular expression. With a positive limit, the part of that number holds all the rest.",
		Examples: [][2]string{{"split('a1b22c', '[0-9]+'), split('abc', '', 2)", `["a","b","c"]` + "\t" + `["a","bc"]`}},
		Eval: withRegexp(func(env *environment, re *javaregex.Regexp, s string, rest []any) (parts types.Row, err error) {
			err = re.Split(s, int(rest[0].(int32)), func(part string) error { return collect(env, &parts, part) })
			return parts, err
		}),
	},
}

var extract = &function.Definition{
	Name: "regexp_extract", Signature: "(s string, regexp string, group int = 1) string", Nulls: function.Strict,
	Doc:      "A group of the first match of a regular expression, or the empty string. Group 0 is the whole match.",
	Examples: [][2]string{{"regexp_extract('k1=a, k2=b', '(k.)=(.)', 2)", "a"}},
	Eval: withRegexp(func(_ *environment, re *javaregex.Regexp, s string, rest []any) (string, error) {
		group, _, err := re.FirstGroup(s, int(rest[0].(int32)))
		return group, err
	}),
}

var extractAll = &function.Definition{
	Name: "regexp_extract_all", Signature: "(s string, regexp string, group int = 1) array<string>", Nulls: function.Strict,
	Doc:      "A group of each match of a regular expression.",
	Examples: [][2]string{{"regexp_extract_all('k1=a, k2=b', '(k.)=(.)')", `["k1","k2"]`}},
	Eval: withRegexp(func(env *environment, re *javaregex.Regexp, s string, rest []any) (types.Row, error) {
		groups := types.Row{}
		err := re.Each(s, 0, func(match javaregex.Match) error {
			group, err := match.Group(int(rest[0].(int32)))
			return cmp.Or(err, collect(env, &groups, group))
		})
		return groups, err
	}),
}

func checkEscape(args function.Args, env environment) error {
	if text, _ := function.Constant[string]("the escape", args[2], types.String, env); utf8.RuneCountInString(text) != 1 {
		return sqlerr.New("INVALID_ESCAPE_CHAR", "the escape must be one constant character, not %s", expressions.Quoted(args[2]))
	}
	return nil
}

func escapeOf(args function.Args, env environment) rune {
	text, _ := constantText(args[2], env)
	escape, _ := utf8.DecodeRuneInString(text)
	return escape
}

// withRegexp makes an Eval of a func of a string, the regular expression after it, and the other arguments.
func withRegexp[R any](f func(env *environment, re *javaregex.Regexp, s string, rest []any) (R, error)) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		compile := memo.Last(javaregex.Compiler(c.Context))
		return expressions.TryLiftN(c, args, func(v []any) (result R, _ error) {
			re, err := compile(v[1].(string))
			if err != nil {
				return result, err
			}
			return f(&c.Env, re, v[0].(string), v[2:])
		})
	}
}

// collect adds an element to an array, unless the query has ended or the array is too long.
func collect(env *environment, list *types.Row, element string) error {
	*list = append(*list, element)
	return cmp.Or(env.Interrupted(), env.CheckSize(int64(len(*list)), elementSize))
}

// replaceMatches leaves the text before the position alone, and hides it from the pattern.
func replaceMatches(env *environment, re *javaregex.Regexp, s string, rest []any) (string, error) {
	kept := firstRunes(s, types.Int64(rest[1])-1)
	if kept == s && rest[1] != int32(1) {
		return s, nil
	}
	replaced, err := re.ReplaceAll(s[len(kept):], rest[0].(string), func(size int) error {
		return cmp.Or(env.Interrupted(), env.CheckSize(int64(len(kept)+size), 1))
	})
	return kept + replaced, err
}
