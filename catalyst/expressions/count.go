package expressions

import "github.com/treekit/treekit/catalyst/types"

// Count is the number of rows in which no argument is NULL.
type Count struct {
	Node
	Args []Expression
}

// NewCount returns count(args).
func NewCount(args ...Expression) *Count { return &Count{Args: args} }

// PrettyName is "count".
func (*Count) PrettyName() string { return "count" }

// DataType is bigint.
func (*Count) DataType() types.DataType { return types.Long }

// Nullable is false.
func (*Count) Nullable() bool { return false }

// Buffer is the count.
func (*Count) Buffer() []types.StructField {
	return []types.StructField{{Name: "count", Type: types.Long}}
}

// Aggregator counts rows, and adds counts.
func (e *Count) Aggregator(c *Compiler) Aggregator {
	counts := TryLiftN(c, e.Args, func([]any) (bool, error) { return true, nil })
	return Aggregator{
		Init: startingAt(int64(0)),
		Update: func(buffer, input Row) error {
			v, err := counts(input)
			if v != nil {
				buffer[0] = buffer[0].(int64) + 1
			}
			return err
		},
		Merge: func(buffer, other Row) error {
			buffer[0] = buffer[0].(int64) + other[0].(int64)
			return nil
		},
		Result: firstField,
		Exact:  true,
	}
}

// CountIf is the number of rows in which a condition is true.
type CountIf struct {
	Node
	Child Expression
}

// NewCountIf returns count_if(condition).
func NewCountIf(condition Expression) *CountIf { return &CountIf{Child: condition} }

func (e *CountIf) count() *Count {
	return NewCount(NewWith(e.Child, func(ref Expression) Expression {
		return NewIf(NewEqualTo(ref, Lit(false)), Null(types.Boolean), ref)
	}))
}

// PrettyName is "count_if".
func (*CountIf) PrettyName() string { return "count_if" }

// DataType is bigint.
func (*CountIf) DataType() types.DataType { return types.Long }

// InputTypes is boolean.
func (*CountIf) InputTypes() []types.Expected { return []types.Expected{types.Boolean} }

// Replacement counts the condition, with false made NULL.
func (e *CountIf) Replacement() Expression { return e.count() }

// Buffer is that of the replacement.
func (e *CountIf) Buffer() []types.StructField { return e.count().Buffer() }

// Aggregator is that of the replacement.
func (e *CountIf) Aggregator(c *Compiler) Aggregator { return e.count().Aggregator(c) }
