package function

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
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
	// lambda is set for a lambda, whose result the pattern describes.
	lambda *lambdaPattern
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
	parts []pattern
	// Without notNull or orNull, a variable stands for values that are NULL if those that bound it may be.
	notNull, orNull bool
}

// bindings describes the values that each variable stands for in one call. A Type is nil where the
// arguments disagree.
type bindings map[string]types.StructField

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
	for _, values := range s.bind(args) {
		if values.Type == nil {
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
		param := s.param(i)
		// A lambda must give the type that the other arguments have settled.
		if _, settled := bound[param.pattern.variable]; param.lambda == nil || !settled && expressions.Resolved(arg) {
			param.pattern.bind(valuesOf(arg), bound)
		}
	}
	return bound
}

// valuesOf describes what an argument gives.
func valuesOf(arg expression) types.StructField {
	if lambda, ok := arg.(*expressions.Lambda); ok {
		arg = lambda.Body
	}
	return types.StructField{Type: arg.DataType(), Nullable: expressions.Nullable(arg)}
}

// bind widens the pattern's variables to hold what stands for them among the values.
func (p pattern) bind(values types.StructField, bound bindings) {
	if before, seen := bound[p.variable]; p.variable != "" && !seen {
		bound[p.variable] = values
	} else if before.Type != nil {
		wider, ok := types.WiderTypeWithoutStringPromotion(before.Type, values.Type)
		if !ok {
			wider = nil
		}
		bound[p.variable] = types.StructField{Type: wider, Nullable: before.Nullable || values.Nullable}
	}
	if p.parts != nil && p.expected.Accepts(values.Type) {
		for i, part := range types.Parts(values.Type) {
			p.parts[i].bind(part, bound)
		}
	}
}

// wants returns what an argument of type t is cast to.
func (p pattern) wants(t types.DataType, bound bindings) types.Expected {
	if common := bound[p.variable].Type; common != nil && p.expected.Accepts(common) {
		return common
	}
	if p.parts == nil || t != types.Null && !p.expected.Accepts(t) {
		return p.expected
	}
	if t == types.Null {
		t = p.expected.Default()
	}
	parts := slices.Clone(types.Parts(t))
	for i, part := range parts {
		if want := p.parts[i].wants(part.Type, bound); !want.Accepts(part.Type) {
			parts[i].Type = want.Default()
		}
	}
	return types.WithParts(t, parts)
}

// gives returns the type of a result.
func (p pattern) gives(bound bindings) types.DataType {
	switch t := bound[p.variable].Type; {
	case t != nil:
		return t
	case p.parts == nil:
		return p.expected.Default()
	}
	return types.WithParts(p.expected.Default(), lists.Map(p.parts, func(part pattern) types.StructField { return part.values(bound) }))
}

// values describes a part of a result, or a parameter of a lambda.
func (p pattern) values(bound bindings) types.StructField {
	values, isBound := bound[p.variable]
	return types.StructField{Type: p.gives(bound), Nullable: !p.notNull && (p.orNull || !isBound || values.Nullable)}
}
