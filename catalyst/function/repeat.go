package function

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
)

// expand applies a Define or a Replace. If that writes a large argument twice, it gets a reference to the
// argument instead, since each such call in a nest would double the tree.
func expand(body func(Args, expressions.Env) expression, args Args, env expressions.Env) expression {
	result := body(args, env)
	largest, total := 0, 0.0
	for i, arg := range args {
		total += expressions.Size(arg)
		if expressions.Size(arg) > expressions.Size(args[largest]) {
			largest = i
		}
	}
	if total <= expressions.MaxRepeatedSize || expressions.Size(result) < total+expressions.Size(args[largest]) ||
		expressions.Size(args[largest]) <= expressions.MaxRepeatedSize {
		return result
	}
	return expressions.NewWith(args[largest], func(ref expression) expression {
		return expand(body, slices.Replace(slices.Clone(args), largest, largest+1, ref), env)
	})
}
