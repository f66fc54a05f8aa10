package expressions

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/treekit/treekit/catalyst/types"
)

// CaseConversion is Upper or Lower.
type CaseConversion interface {
	Expression
	// Converted returns the argument.
	Converted() Expression
}

// caseConversion is the mixin of Upper and Lower.
type caseConversion struct{ Unary }

// IsTotal marks the node as [Total].
func (*caseConversion) IsTotal() {}

// Converted returns Child.
func (c *caseConversion) Converted() Expression { return c.Child }

// DataType is string.
func (*caseConversion) DataType() types.DataType { return types.String }

// InputTypes is one string.
func (*caseConversion) InputTypes() []types.Expected { return []types.Expected{types.String} }

// Upper is a string in upper case.
type Upper struct{ caseConversion }

// NewUpper returns upper(child).
func NewUpper(child Expression) *Upper { return &Upper{caseConversion{Unary{Child: child}}} }

// Compile applies Unicode's full mapping, in which ß becomes SS.
func (u *Upper) Compile(c *Compiler) Evaluator {
	return Lift1(c, u.Child, cases.Upper(language.Und).String)
}

// Lower is a string in lower case.
type Lower struct{ caseConversion }

// NewLower returns lower(child).
func NewLower(child Expression) *Lower { return &Lower{caseConversion{Unary{Child: child}}} }

// Compile applies Unicode's full mapping, in which a final Σ becomes ς.
func (l *Lower) Compile(c *Compiler) Evaluator {
	return Lift1(c, l.Child, cases.Lower(language.Und).String)
}

// Length is the number of characters in a string.
type Length struct{ Unary }

// IsTotal marks the node as [Total].
func (*Length) IsTotal() {}

// NewLength returns length(child).
func NewLength(child Expression) *Length { return &Length{Unary{Child: child}} }

// DataType is int.
func (*Length) DataType() types.DataType { return types.Integer }

// InputTypes is one string.
func (*Length) InputTypes() []types.Expected { return []types.Expected{types.String} }

// Compile counts code points.
func (l *Length) Compile(c *Compiler) Evaluator {
	return Lift1(c, l.Child, func(s string) int32 { return int32(utf8.RuneCountInString(s)) })
}

// Concat joins strings, and is NULL if one of them is. It is also the operator ||.
type Concat struct {
	Node
	Args []Expression
}

// IsTotal marks the node as [Total].
func (*Concat) IsTotal() {}

// NewConcat returns concat(args...).
func NewConcat(args ...Expression) *Concat { return &Concat{Args: args} }

// DataType is string.
func (*Concat) DataType() types.DataType { return types.String }

// InputTypes is a string for each argument.
func (n *Concat) InputTypes() []types.Expected {
	return slices.Repeat([]types.Expected{types.String}, len(n.Args))
}

// Foldable holds for no arguments too.
func (n *Concat) Foldable() bool { return AllFoldable(n.Args) }

// Compile joins the values.
func (n *Concat) Compile(c *Compiler) Evaluator {
	return TryLiftN(c, n.Args, func(values []any) (string, error) { return joinStrings(values, ""), nil })
}

// ConcatWs joins the strings that are not NULL, with a separator between them.
type ConcatWs struct {
	Node
	Separator Expression
	Args      []Expression
}

// NewConcatWs returns concat_ws(args...), whose first argument is the separator.
func NewConcatWs(args ...Expression) *ConcatWs { return &ConcatWs{Separator: args[0], Args: args[1:]} }

// DataType is string.
func (*ConcatWs) DataType() types.DataType { return types.String }

// InputTypes is a string, and then strings or arrays of them.
func (n *ConcatWs) InputTypes() []types.Expected {
	item := types.OneOf{types.ArrayType{Element: types.String, ContainsNull: true}, types.String}
	return append([]types.Expected{types.String}, slices.Repeat([]types.Expected{item}, len(n.Args))...)
}

// Nullable reports whether the separator is.
func (n *ConcatWs) Nullable() bool { return Nullable(n.Separator) }

// PrettyName is concat_ws.
func (*ConcatWs) PrettyName() string { return "concat_ws" }

// Compile joins the values.
func (n *ConcatWs) Compile(c *Compiler) Evaluator {
	separator, args := c.Compile(n.Separator), c.CompileAll(n.Args)
	return func(row Row) (any, error) {
		between, err := separator(row)
		if between == nil || err != nil {
			return nil, err
		}
		values, err := EvalAll(args, row)
		if err != nil {
			return nil, err
		}
		return joinStrings(values, between.(string)), nil
	}
}

// joinStrings joins strings and arrays of strings, and skips NULLs.
func joinStrings(values []any, separator string) string {
	return strings.Join(appendStrings(make([]string, 0, len(values)), values), separator)
}

func appendStrings(list []string, values []any) []string {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			list = append(list, v)
		case Row:
			list = appendStrings(list, v)
		}
	}
	return list
}

// StringReplace replaces every occurrence of a string.
type StringReplace struct {
	Strict
	Source, Search, With Expression
}

// IsTotal marks the node as [Total].
func (*StringReplace) IsTotal() {}

// NewStringReplace returns replace(s, search, with). A nil replacement is the empty string.
func NewStringReplace(s, search, with Expression) *StringReplace {
	return &StringReplace{Source: s, Search: search, With: cmp.Or[Expression](with, Lit(""))}
}

// DataType is string.
func (*StringReplace) DataType() types.DataType { return types.String }

// InputTypes is three strings.
func (*StringReplace) InputTypes() []types.Expected {
	return []types.Expected{types.String, types.String, types.String}
}

// PrettyName is replace.
func (*StringReplace) PrettyName() string { return "replace" }

// Compile finds the empty string nowhere.
func (r *StringReplace) Compile(c *Compiler) Evaluator {
	return Lift3(c, r.Source, r.Search, r.With, func(source, search, with string) string {
		if search == "" {
			return source
		}
		return strings.ReplaceAll(source, search, with)
	})
}

// twoStrings is the mixin of a strict function of two strings.
type twoStrings struct{ Binary }

func newTwoStrings(left, right Expression) twoStrings {
	return twoStrings{Binary{Left: left, Right: right}}
}

// InputTypes is two strings.
func (*twoStrings) InputTypes() []types.Expected { return []types.Expected{types.String, types.String} }

// StringInstr is the position of Right in Left, counted in characters from 1, or 0 if it is absent.
type StringInstr struct{ twoStrings }

// IsTotal marks the node as [Total].
func (*StringInstr) IsTotal() {}

// NewStringInstr returns instr(s, part).
func NewStringInstr(s, part Expression) *StringInstr { return &StringInstr{newTwoStrings(s, part)} }

// DataType is int.
func (*StringInstr) DataType() types.DataType { return types.Integer }

// PrettyName is instr.
func (*StringInstr) PrettyName() string { return "instr" }

// Compile finds the first occurrence.
func (n *StringInstr) Compile(c *Compiler) Evaluator {
	return Lift2(c, n.Left, n.Right, func(s, part string) int32 {
		before, _, found := strings.Cut(s, part)
		if !found {
			return 0
		}
		return int32(utf8.RuneCountInString(before)) + 1
	})
}

// StringPredicate tests a string against another: StartsWith, EndsWith, Contains, Like or RLike.
type StringPredicate interface {
	Expression
	Operands() (left, right Expression)
	isStringPredicate()
}

type stringPredicate struct{ twoStrings }

// IsTotal marks the node as [Total].
func (*stringPredicate) IsTotal() {}

func (*stringPredicate) isStringPredicate() {}

// DataType is boolean.
func (*stringPredicate) DataType() types.DataType { return types.Boolean }

// print writes the name as it is in a plan, and otherwise in lower case.
func (s *stringPredicate) print(p *Printer, name string) {
	if !p.IsPlan() {
		name = strings.ToLower(name)
	}
	p.Call(name, s.Left, s.Right)
}

// StartsWith tests whether Right is a prefix of Left.
type StartsWith struct{ stringPredicate }

// NewStartsWith returns startswith(s, prefix).
func NewStartsWith(s, prefix Expression) *StartsWith {
	return &StartsWith{stringPredicate{newTwoStrings(s, prefix)}}
}

// Print writes StartsWith(s, prefix).
func (s *StartsWith) Print(p *Printer) { s.print(p, "StartsWith") }

// Compile compares bytes.
func (s *StartsWith) Compile(c *Compiler) Evaluator {
	return Lift2(c, s.Left, s.Right, strings.HasPrefix)
}

// EndsWith tests whether Right is a suffix of Left.
type EndsWith struct{ stringPredicate }

// NewEndsWith returns endswith(s, suffix).
func NewEndsWith(s, suffix Expression) *EndsWith {
	return &EndsWith{stringPredicate{newTwoStrings(s, suffix)}}
}

// Print writes EndsWith(s, suffix).
func (s *EndsWith) Print(p *Printer) { s.print(p, "EndsWith") }

// Compile compares bytes.
func (s *EndsWith) Compile(c *Compiler) Evaluator {
	return Lift2(c, s.Left, s.Right, strings.HasSuffix)
}

// Contains tests whether Right occurs in Left.
type Contains struct{ stringPredicate }

// NewContains returns contains(s, part).
func NewContains(s, part Expression) *Contains {
	return &Contains{stringPredicate{newTwoStrings(s, part)}}
}

// Print writes Contains(s, part).
func (s *Contains) Print(p *Printer) { s.print(p, "Contains") }

// Compile compares bytes.
func (s *Contains) Compile(c *Compiler) Evaluator { return Lift2(c, s.Left, s.Right, strings.Contains) }
