package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
)

// pivotFirst gathers an array that has, for each of the Keys, the Value of the row whose Column equals it.
type pivotFirst struct {
	expressions.Node
	Column, Value expression
	// Keys are literals.
	Keys []expression
}

func (*pivotFirst) Nullable() bool { return false }

func (p *pivotFirst) DataType() types.DataType {
	return types.ArrayType{Element: p.Value.DataType(), ContainsNull: true}
}

func (p *pivotFirst) Buffer() []types.StructField {
	return lists.Map(p.Keys, func(key expression) types.StructField {
		return types.StructField{Name: expressions.String(key), Type: p.Value.DataType(), Nullable: true}
	})
}

func (p *pivotFirst) Aggregator(c *expressions.Compiler) expressions.Aggregator {
	appendKey, places := types.Keying(p.Column.DataType()), map[string][]int{}
	for i, key := range p.Keys {
		text := string(appendKey(nil, key.(*expressions.Literal).Value))
		places[text] = append(places[text], i)
	}
	args := c.CompileAll([]expression{p.Column, p.Value})
	return expressions.Aggregator{
		Init: func(buffer types.Row) { clear(buffer) },
		Update: func(buffer, input types.Row) error {
			values, err := expressions.EvalAll(args, input)
			if err != nil {
				return err
			}
			for _, i := range places[string(appendKey(nil, values[0]))] {
				buffer[i] = values[1]
			}
			return nil
		},
		Merge: func(buffer, other types.Row) error {
			for i, value := range other {
				if value != nil {
					buffer[i] = value
				}
			}
			return nil
		},
		Result: func(buffer types.Row) (any, error) { return slices.Clone(buffer), nil },
	}
}
