package function

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// NamedArgument is name => value, among the arguments of a call that has not been looked up.
type NamedArgument struct {
	expressions.Node
	Name  string
	Value expressions.Expression
}

// DataType is the value's.
func (a *NamedArgument) DataType() types.DataType { return a.Value.DataType() }

// Print writes name => value.
func (a *NamedArgument) Print(p *expressions.Printer) { p.Printf("%v => %v", a.Name, a.Value) }

// Arrange puts the arguments of a function with the trait NamedArguments in the order of its parameters.
func (d *Definition) Arrange(args Args) (Args, error) {
	params := d.valid().params
	arranged, positional := make(Args, max(len(params), len(args))), 0
	for i, arg := range args {
		named, ok := arg.(*NamedArgument)
		if !ok && i > positional {
			return nil, sqlerr.At(arg, "UNEXPECTED_POSITIONAL_ARGUMENT", "an argument without a name must not follow one that has a name")
		} else if !ok {
			arranged[i] = arg
			positional++
			continue
		}
		switch at := slices.IndexFunc(params, func(p parameter) bool { return strings.EqualFold(p.name, named.Name) }); {
		case at < 0:
			return nil, sqlerr.At(arg, "UNRECOGNIZED_PARAMETER_NAME", "%s has no parameter %s%s", d.Name, named.Name,
				sqlerr.DidYouMean(named.Name, lists.Map(params, func(p parameter) string { return p.name })))
		case at < positional:
			return nil, sqlerr.At(arg, "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED", "%s is given by position too", named.Name)
		case arranged[at] != nil:
			return nil, sqlerr.At(arg, "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE", "%s is given twice", named.Name)
		default:
			arranged[at] = named.Value
		}
	}
	for i, param := range params {
		if arranged[i] == nil && param.fallback == nil {
			return nil, sqlerr.New("REQUIRED_PARAMETER_NOT_FOUND", "%s needs an argument for %s", d.Name, param.name)
		} else if arranged[i] == nil {
			arranged[i] = param.defaultArgument()
		}
	}
	return arranged, nil
}
