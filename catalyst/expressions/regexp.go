package expressions

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/expressions/internal/like"
	"github.com/treekit/treekit/catalyst/internal/javaregex"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// DefaultEscape is the escape character of a LIKE that names none.
const DefaultEscape = '\\'

// Like tests Left against the pattern Right, in which % is any run of characters and _ any one.
type Like struct {
	stringPredicate
	Escape rune
}

// NewLike returns s LIKE pattern ESCAPE escape.
func NewLike(s, pattern Expression, escape rune) *Like {
	return &Like{stringPredicate{newTwoStrings(s, pattern)}, escape}
}

// Print writes s LIKE pattern.
func (l *Like) Print(p *Printer) {
	p.Printf("%v LIKE %v", l.Left, l.Right)
	if l.Escape != DefaultEscape {
		p.Printf(" ESCAPE '%v'", string(l.Escape))
	}
}

// Compile matches the whole string.
func (l *Like) Compile(c *Compiler) Evaluator {
	compile := rememberLast(func(pattern string) (like.Pattern, error) {
		compiled, err := like.Compile(pattern, l.Escape)
		if err == nil {
			return compiled, nil
		}
		class := "INVALID_FORMAT.ESC_IN_THE_MIDDLE"
		if errors.Is(err, like.ErrEscapeAtEnd) {
			class = "INVALID_FORMAT.ESC_AT_THE_END"
		}
		return nil, sqlerr.New(class, "bad LIKE pattern %q: %w", pattern, err)
	})
	return TryLift2(c, l.Left, l.Right, func(s, pattern string) (bool, error) {
		compiled, err := compile(pattern)
		return compiled.Match(s), err
	})
}

// ILike is Like without regard to case.
type ILike struct {
	Node
	Left, Right Expression
	Escape      rune
}

// NewILike returns s ILIKE pattern ESCAPE escape.
func NewILike(s, pattern Expression, escape rune) *ILike {
	return &ILike{Left: s, Right: pattern, Escape: escape}
}

// DataType is boolean.
func (*ILike) DataType() types.DataType { return types.Boolean }

// InputTypes is two strings.
func (*ILike) InputTypes() []types.Expected { return []types.Expected{types.String, types.String} }

// Replacement lowers both sides.
func (l *ILike) Replacement() Expression {
	return NewLike(NewLower(l.Left), NewLower(l.Right), l.Escape)
}

// Print shows the escape character in plans alone.
func (l *ILike) Print(p *Printer) {
	if p.IsPlan() {
		p.Printf("ilike(%v, %v, %v)", l.Left, l.Right, string(l.Escape))
	} else {
		p.Call("ilike", l.Left, l.Right)
	}
}

// RLike tests whether the Java regular expression Right matches any part of Left.
type RLike struct{ stringPredicate }

// NewRLike returns s RLIKE pattern.
func NewRLike(s, pattern Expression) *RLike {
	return &RLike{stringPredicate{newTwoStrings(s, pattern)}}
}

// Print keeps an alias such as regexp for the column's name alone.
func (r *RLike) Print(p *Printer) {
	name := "RLIKE"
	if !p.IsPlan() {
		name = strings.ToUpper(CalledAs(r, name))
	}
	p.Call(name, r.Left, r.Right)
}

// Compile searches the string.
func (r *RLike) Compile(c *Compiler) Evaluator {
	compile := rememberLast(compileRegexp)
	return TryLift2(c, r.Left, r.Right, func(s, pattern string) (bool, error) {
		compiled, err := compile(pattern)
		if err != nil {
			return false, err
		}
		found, err := compiled.Contains(s)
		return found, badRegexp(pattern, err)
	})
}

// RegExpExtract is one group of the first match of a regular expression, or the empty string.
type RegExpExtract struct {
	Strict
	Source, Pattern, Group Expression
}

// IsTotal marks the node as [Total].
func (*RegExpExtract) IsTotal() {}

// NewRegExpExtract returns regexp_extract(s, pattern, group). A nil group is the first.
func NewRegExpExtract(s, pattern, group Expression) *RegExpExtract {
	return &RegExpExtract{Source: s, Pattern: pattern, Group: cmp.Or[Expression](group, Lit(1))}
}

// DataType is string.
func (*RegExpExtract) DataType() types.DataType { return types.String }

// InputTypes is two strings and an int.
func (*RegExpExtract) InputTypes() []types.Expected {
	return []types.Expected{types.String, types.String, types.Integer}
}

// PrettyName is regexp_extract.
func (*RegExpExtract) PrettyName() string { return "regexp_extract" }

// Compile checks the group's number only where there is a match, as Spark does.
func (r *RegExpExtract) Compile(c *Compiler) Evaluator {
	compile := rememberLast(compileRegexp)
	return TryLift3(c, r.Source, r.Pattern, r.Group, func(s, pattern string, group int32) (string, error) {
		compiled, err := compile(pattern)
		if err != nil {
			return "", err
		}
		groups, err := compiled.Submatches(s)
		if groups == nil {
			return "", badRegexp(pattern, err)
		}
		if group < 0 || int(group) >= len(groups) {
			return "", sqlerr.New("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
				"%q has no group %d; its groups run from 0 to %d", pattern, group, len(groups)-1)
		}
		return groups[group], nil
	})
}

// RegExpReplace replaces the matches of a regular expression from Position on, which counts from 1.
type RegExpReplace struct {
	Strict
	Source, Pattern, With, Position Expression
}

// IsTotal marks the node as [Total].
func (*RegExpReplace) IsTotal() {}

// DataType is string.
func (*RegExpReplace) DataType() types.DataType { return types.String }

// InputTypes is three strings and an int.
func (*RegExpReplace) InputTypes() []types.Expected {
	return []types.Expected{types.String, types.String, types.String, types.Integer}
}

// CheckInputs demands a constant, positive position.
func (r *RegExpReplace) CheckInputs() *Mismatch {
	if m := CheckFoldable("position", r.Position); m != nil {
		return m
	}
	if position, ok := tryIntConstant(r.Position); ok && position < 1 {
		return Mismatchf("VALUE_OUT_OF_RANGE", "the position must be positive, not %d", position)
	}
	return nil
}

// PrettyName is regexp_replace.
func (*RegExpReplace) PrettyName() string { return "regexp_replace" }

// Compile leaves the text before the position alone, and hides it from the pattern.
func (r *RegExpReplace) Compile(c *Compiler) Evaluator {
	compile := rememberLast(compileRegexp)
	return TryLiftN(c, []Expression{r.Source, r.Pattern, r.With, r.Position}, func(v []any) (string, error) {
		s, pattern, with, skipped := v[0].(string), v[1].(string), v[2].(string), int(v[3].(int32))-1
		compiled, err := compile(pattern)
		if err != nil || skipped > 0 && skipped >= utf8.RuneCountInString(s) {
			return s, err
		}
		kept := firstRunes(s, int64(skipped))
		replaced, err := compiled.ReplaceAll(s[len(kept):], with)
		if err != nil {
			return "", sqlerr.New("INVALID_REGEXP_REPLACE", "cannot replace %q with %q: %w", pattern, with, err)
		}
		return kept + replaced, nil
	})
}

func compileRegexp(pattern string) (*javaregex.Regexp, error) {
	compiled, err := javaregex.Compile(pattern)
	return compiled, badRegexp(pattern, err)
}

func badRegexp(pattern string, err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "bad regular expression %q: %w", pattern, err)
}

// rememberLast makes a constant pattern compile once, while one that comes from a column still works.
func rememberLast[T any](compile func(pattern string) (T, error)) func(pattern string) (T, error) {
	var (
		last     string
		compiled T
		valid    bool
	)
	return func(pattern string) (_ T, err error) {
		if !valid || pattern != last {
			compiled, err = compile(pattern)
			last, valid = pattern, err == nil
		}
		return compiled, err
	}
}
