package aggregates

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// ignoringNulls returns the Settle of a function whose last argument is what IGNORE NULLS sets. Spark has
// more than one class for the error that it is not TRUE or FALSE.
func ignoringNulls(class string) function.Settle {
	return func(call *expressions.UnresolvedFunction, args function.Args) (function.Args, error) {
		last := len(args) - 1
		if !expressions.IsTrue(args[last]) && !expressions.IsFalse(args[last]) {
			return nil, sqlerr.New(class, "whether to ignore NULLs must be TRUE or FALSE, not %s", expressions.Quoted(args[last]))
		}
		if call.IgnoreNulls {
			args = append(slices.Clip(args[:last]), expressions.Lit(true))
		}
		return args, nil
	}
}

func ignoresNulls(args function.Args) bool { return expressions.IsTrue(args[len(args)-1]) }

// checkOrderings demands that a call's WITHIN GROUP has so many keys, and that the call has no DISTINCT.
func checkOrderings(call *expressions.UnresolvedFunction, count int) error {
	switch name := types.QuoteParts(call.NameParts); {
	case call.Distinct:
		return sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED", "%s takes no DISTINCT", name)
	case len(call.WithinGroup) == count:
		return nil
	case len(call.WithinGroup) == 0:
		return sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", "%s needs WITHIN GROUP (ORDER BY ...)", name)
	default:
		return sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS",
			"this call of %s takes %d keys in WITHIN GROUP, not %d", name, count, len(call.WithinGroup))
	}
}

// printWithinGroup writes name(args) WITHIN GROUP (ORDER BY key), with DESC if a flag is TRUE.
func printWithinGroup(p *expressions.Printer, name string, args function.Args, key, descending expression) {
	p.Printf("%v(%v) WITHIN GROUP (ORDER BY %v", name, args, key)
	if expressions.IsTrue(descending) {
		p.Text(" DESC")
	}
	p.Text(")")
}
