package function

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

// signature is a parsed Definition.Signature.
type signature struct {
	params []parameter
	result pattern
	// least and most bound the number of arguments. If most is Variadic, the last parameter repeats.
	least, most int
	variables   []string
}

type parameter struct {
	name     string
	pattern  pattern
	constant bool
	fallback *expressions.Literal
}

func (p parameter) defaultArgument() expression {
	return expressions.NewLiteral(p.fallback.Value, p.fallback.Type)
}

// A pattern stands for the types that an argument or a result may have.
type pattern struct {
	// expected is what it accepts, with any array standing for array<T>.
	expected types.Expected
	variable string
	// parts are the patterns of an array's element, or of a map's key and value.
	parts   []pattern
	notNull bool
}

// bindings holds the type that each variable has in one call. It is nil where the arguments disagree.
type bindings map[string]types.DataType

func (s *signature) param(i int) parameter { return s.params[min(i, len(s.params)-1)] }

func (s *signature) withDefaults(args Args) Args {
	for len(args) < len(s.params) && s.params[len(args)].fallback != nil {
		args = append(slices.Clip(args), s.params[len(args)].defaultArgument())
	}
	return args
}

// inputs returns the type that each argument must have.
func (s *signature) inputs(args Args) []types.Expected {
	bound, wanted := s.bind(args), make([]types.Expected, len(args))
	for i, arg := range args {
		wanted[i] = s.param(i).pattern.wants(arg.DataType(), bound)
	}
	return wanted
}

func (s *signature) resultType(args Args) types.DataType { return s.result.gives(s.bind(args)) }

func (s *signature) checkConstants(args Args) *expressions.Mismatch {
	for i, arg := range args {
		if param := s.param(i); param.constant && !expressions.Foldable(arg) {
			return expressions.CheckFoldable(param.name, arg)
		}
	}
	return nil
}

func (s *signature) checkVariables(args Args) *expressions.Mismatch {
	for _, t := range s.bind(args) {
		if t == nil {
			return expressions.Mismatchf("DATA_DIFF_TYPES", "the arguments have no type in common")
		}
	}
	return nil
}

func (s *signature) bind(args Args) bindings {
	if len(s.variables) == 0 {
		return nil
	}
	bound := bindings{}
	for i, arg := range args {
		s.param(i).pattern.bind(arg.DataType(), bound)
	}
	return bound
}

// bind widens the pattern's variables to hold what stands for them in t.
func (p pattern) bind(t types.DataType, bound bindings) {
	if before, seen := bound[p.variable]; p.variable != "" && !seen {
		bound[p.variable] = t
	} else if before != nil {
		if wider, ok := types.WiderTypeWithoutStringPromotion(before, t); ok {
			bound[p.variable] = wider
		} else {
			bound[p.variable] = nil
		}
	}
	if p.parts != nil && p.expected.Accepts(t) {
		for i, part := range partsOf(t) {
			p.parts[i].bind(part, bound)
		}
	}
}

// wants returns what an argument of type t is cast to.
func (p pattern) wants(t types.DataType, bound bindings) types.Expected {
	if common := bound[p.variable]; common != nil && p.expected.Accepts(common) {
		return common
	}
	if p.parts == nil || t != types.Null && !p.expected.Accepts(t) {
		return p.expected
	}
	if t == types.Null {
		t = p.expected.Default()
	}
	parts := partsOf(t)
	for i, part := range parts {
		if want := p.parts[i].wants(part, bound); !want.Accepts(part) {
			parts[i] = want.Default()
		}
	}
	return withParts(t, parts)
}

// gives returns the type of a result.
func (p pattern) gives(bound bindings) types.DataType {
	switch {
	case bound[p.variable] != nil:
		return bound[p.variable]
	case len(p.parts) == 1:
		return types.ArrayType{Element: p.parts[0].gives(bound), ContainsNull: !p.parts[0].notNull}
	case len(p.parts) == 2:
		return types.MapType{Key: p.parts[0].gives(bound), Value: p.parts[1].gives(bound), ValueContainsNull: !p.parts[1].notNull}
	}
	return p.expected.Default()
}

func partsOf(t types.DataType) []types.DataType {
	if m, ok := t.(types.MapType); ok {
		return []types.DataType{m.Key, m.Value}
	}
	return []types.DataType{t.(types.ArrayType).Element}
}

func withParts(t types.DataType, parts []types.DataType) types.DataType {
	if m, ok := t.(types.MapType); ok {
		return types.MapType{Key: parts[0], Value: parts[1], ValueContainsNull: m.ValueContainsNull}
	}
	return types.ArrayType{Element: parts[0], ContainsNull: t.(types.ArrayType).ContainsNull}
}
