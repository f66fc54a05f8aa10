package optimizer

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/builtin/text"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// LikeSimplification spares the simplest patterns their matcher, and lets a scan take them over.
//
//	Filter (c LIKE ab% OR c LIKE %ab%)  =>  Filter (StartsWith(c, ab) OR Contains(c, ab))
//	Filter likeany(c, a_, b%)           =>  Filter (StartsWith(c, b) OR likeany(c, a_))
var LikeSimplification = rules.LawsDown[logicalPlan]("LikeSimplification",
	"Replaces a LIKE that tests for a prefix, a suffix, a part or the whole with that test.",
	match.Laws[expression](simplifyLike, simplifyMultiLike), pure())

func simplifyLike(like *expressions.Like) expression {
	pattern, ok := like.Right.(*expressions.Literal)
	if !ok {
		return like
	}
	if pattern.Value == nil {
		return unknown()
	}
	if test := plainTest(like.Left, pattern, like.Escape); test != nil {
		return test
	}
	return like
}

// simplifyMultiLike repeats the string for each test, so that must be cheap.
func simplifyMultiLike(like *expressions.MultiLike) expression {
	if !expressions.IsCheap(like.Child) {
		return like
	}
	var tests []expression
	rest := &expressions.MultiLike{Unary: expressions.Unary{Child: like.Child}, All: like.All, Negated: like.Negated}
	for _, pattern := range like.Patterns {
		switch test := plainTest(like.Child, pattern, expressions.DefaultEscape); {
		case test == nil:
			rest.Patterns = append(rest.Patterns, pattern)
		case like.Negated:
			tests = append(tests, expressions.NewNot(test))
		default:
			tests = append(tests, test)
		}
	}
	connective := disjunction
	if like.All {
		connective = conjunction
	}
	switch {
	case tests == nil:
		return like
	case rest.Patterns == nil:
		return connective.balanced(tests)
	}
	return connective.join(connective.balanced(tests), rest)
}

// plainTest returns what s LIKE pattern comes to, or nil if that needs the matcher.
func plainTest(s expression, literal *expressions.Literal, escape rune) expression {
	pattern, ok := literal.Value.(string)
	if !ok || strings.ContainsRune(pattern, '_') || strings.ContainsRune(pattern, escape) {
		return nil
	}
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r == '%' })
	switch openStart, openEnd := strings.HasPrefix(pattern, "%"), strings.HasSuffix(pattern, "%"); {
	case !strings.Contains(pattern, "%"):
		return expressions.NewEqualTo(s, literal)
	case len(parts) == 1 && openStart && openEnd:
		return expressions.NewContains(s, expressions.Lit(parts[0]))
	case len(parts) == 1 && openStart:
		return expressions.NewEndsWith(s, expressions.Lit(parts[0]))
	case len(parts) == 1:
		return expressions.NewStartsWith(s, expressions.Lit(parts[0]))
	case len(parts) == 2 && !openStart && !openEnd:
		return hasBothEnds(s, parts[0], parts[1])
	}
	return nil
}

// hasBothEnds tests the length too, so that the ends cannot overlap: 'a' is not LIKE 'a%a'.
func hasBothEnds(s expression, prefix, suffix string) expression {
	return expressions.NewAnd(
		expressions.NewGreaterThanOrEqual(text.Length.Of(expressions.Env{}, s), expressions.Lit(utf8.RuneCountInString(prefix+suffix))),
		expressions.NewAnd(expressions.NewStartsWith(s, expressions.Lit(prefix)), expressions.NewEndsWith(s, expressions.Lit(suffix))))
}

// SimplifyCaseConversionExpressions keeps only the last of several conversions.
//
//	Project [upper(lower(c))]  =>  Project [upper(c)]
var SimplifyCaseConversionExpressions = rules.Up[logicalPlan]("SimplifyCaseConversionExpressions",
	"Removes an upper or lower whose result another converts again.",
	func(outer function.Call) expression {
		if !convertsCase(outer) || !convertsCase(outer.Arguments()[0]) {
			return outer
		}
		return treenode.MapChildren[expression](outer, treenode.OnlyChild[expression])
	}, pure())

func convertsCase(e expression) bool { return text.Upper.Calls(e) || text.Lower.Calls(e) }

// CombineConcats builds a string or an array in one step.
//
//	Project [concat(concat(c, -), y)]  =>  Project [concat(c, -, y)]
var CombineConcats = rules.Down[logicalPlan]("CombineConcats",
	"Flattens nested concats into one.",
	func(concat *expressions.Concat) expression {
		if !slices.ContainsFunc(concat.Args, func(e expression) bool { return concatIn(e) != nil }) {
			return concat
		}
		return expressions.NewConcat(appendConcatenated(nil, concat, concat.DataType())...)
	}, pure())

// concatIn returns the concat that e is, or that it turns from a binary into a string.
func concatIn(e expression) *expressions.Concat {
	if cast, ok := e.(*expressions.Cast); ok && cast.To == types.String && cast.Child.DataType() == types.Binary {
		e = cast.Child
	}
	concat, _ := e.(*expressions.Concat)
	return concat
}

func appendConcatenated(pieces []expression, e expression, t types.DataType) []expression {
	concat := concatIn(e)
	if concat == nil {
		return append(pieces, expressions.CastIfNeeded(e, t))
	}
	for _, arg := range concat.Args {
		pieces = appendConcatenated(pieces, arg, t)
	}
	return pieces
}
