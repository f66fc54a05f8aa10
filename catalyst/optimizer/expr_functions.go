package optimizer

import (
	"slices"
	"strings"
	"unicode/utf8"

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
var LikeSimplification = rules.Down[logicalPlan]("LikeSimplification",
	"Replaces a LIKE that tests for a prefix, a suffix, a part or the whole with that test.",
	func(like *expressions.Like) expression {
		literal, ok := like.Right.(*expressions.Literal)
		if !ok {
			return like
		}
		pattern, ok := literal.Value.(string)
		if !ok {
			return unknown()
		}
		if strings.ContainsRune(pattern, '_') || strings.ContainsRune(pattern, like.Escape) {
			return like
		}
		s, parts := like.Left, strings.FieldsFunc(pattern, func(r rune) bool { return r == '%' })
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
		return like
	}, pure())

// hasBothEnds tests the length too, so that the ends cannot overlap: 'a' is not LIKE 'a%a'.
func hasBothEnds(s expression, prefix, suffix string) expression {
	return expressions.NewAnd(
		expressions.NewGreaterThanOrEqual(expressions.NewLength(s), expressions.Lit(utf8.RuneCountInString(prefix+suffix))),
		expressions.NewAnd(expressions.NewStartsWith(s, expressions.Lit(prefix)), expressions.NewEndsWith(s, expressions.Lit(suffix))))
}

// SimplifyCaseConversionExpressions keeps only the last of several conversions.
//
//	Project [upper(lower(c))]  =>  Project [upper(c)]
var SimplifyCaseConversionExpressions = rules.Up[logicalPlan]("SimplifyCaseConversionExpressions",
	"Removes an upper or lower whose result another converts again.",
	func(outer expressions.CaseConversion) expression {
		return treenode.MapChildren[expression](outer, func(argument expression) expression {
			if inner, ok := argument.(expressions.CaseConversion); ok {
				return inner.Converted()
			}
			return argument
		})
	}, pure())

// CombineConcats builds a string in one step.
//
//	Project [concat(concat(c, -), y)]  =>  Project [concat(c, -, y)]
var CombineConcats = rules.Down[logicalPlan]("CombineConcats",
	"Flattens nested concats into one.",
	func(concat *expressions.Concat) expression {
		if !slices.ContainsFunc(concat.Args, func(e expression) bool { return match.Is[*expressions.Concat](e) }) {
			return concat
		}
		return expressions.NewConcat(appendConcatenated(nil, concat)...)
	}, pure())

func appendConcatenated(pieces []expression, e expression) []expression {
	concat, ok := e.(*expressions.Concat)
	if !ok {
		return append(pieces, e)
	}
	for _, arg := range concat.Args {
		pieces = appendConcatenated(pieces, arg)
	}
	return pieces
}

// SimplifyDateTimeConversions removes a round trip between text and time that cannot lose anything,
// because the value has made the first half of it already.
//
//	Project [date_format(gettimestamp(date_format(t, f), f), f)]  =>  Project [date_format(t, f)]
var SimplifyDateTimeConversions = rules.Up[logicalPlan]("SimplifyDateTimeConversions",
	"Removes the last two of three conversions between timestamp and text that share one pattern.",
	func(third function.Call) expression {
		second, pattern := datetimeConversion(third)
		first, secondPattern := datetimeConversion(second)
		source, firstPattern := datetimeConversion(first)
		if source != nil && third.DataType() == first.DataType() && second.DataType() != first.DataType() &&
			expressions.SemanticEquals(pattern, secondPattern) && expressions.SemanticEquals(pattern, firstPattern) {
			return first
		}
		return third
	}, pure())

// datetimeConversion takes apart a conversion by a pattern, and returns nils for anything else.
func datetimeConversion(e expression) (source, pattern expression) {
	if call, ok := e.(function.Call); ok {
		switch args := call.Arguments(); call.Definition().Name {
		case "date_format":
			return args[0], args[1]
		case "gettimestamp":
			if args[0].DataType() == types.String {
				return args[0], args[1]
			}
		}
	}
	return nil, nil
}

// SimplifyExtractValueOps does not build a struct only to read one field of it.
//
//	Project [named_struct(x, a, y, b).y]  =>  Project [b]
var SimplifyExtractValueOps = rules.Up[logicalPlan]("SimplifyExtractValueOps",
	"Replaces a field of a struct that is built on the spot with that field's value.",
	func(get *expressions.GetStructField) expression {
		if built, ok := get.Child.(*expressions.CreateNamedStruct); ok {
			return built.Values[get.Ordinal]
		}
		return get
	}, pure())
