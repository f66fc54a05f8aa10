package expressions

import "github.com/treekit/treekit/catalyst/types"

// The aggregates of this file pick one of the group's values.

// The sign that types.Compare gives to a value that beats another.
const (
	lowest  = -1
	highest = 1
)

type extreme struct {
	Node
	Child Expression
}

func (e *extreme) DataType() types.DataType { return e.Child.DataType() }
func (*extreme) Nullable() bool             { return true }

func (e *extreme) aggregator(c *Compiler, beats int) Aggregator {
	keep := func(buffer Row, v any) error {
		if buffer[0] == nil || types.Compare(v, buffer[0]) == beats {
			buffer[0] = v
		}
		return nil
	}
	return Aggregator{Init: startingAt(nil), Update: onValue(c, e.Child, keep), Merge: onFirstField(keep), Result: firstField, Exact: true}
}

// Min is the least value that is not NULL.
type Min struct{ extreme }

// NewMin returns min(child).
func NewMin(child Expression) *Min { return &Min{extreme{Child: child}} }

// PrettyName is "min".
func (*Min) PrettyName() string { return "min" }

// Buffer is the least value so far.
func (e *Min) Buffer() []types.StructField {
	return []types.StructField{bufferField("min", e.DataType())}
}

// Aggregator keeps the lowest value.
func (e *Min) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, lowest) }

// Max is the greatest value that is not NULL.
type Max struct{ extreme }

// NewMax returns max(child).
func NewMax(child Expression) *Max { return &Max{extreme{Child: child}} }

// PrettyName is "max".
func (*Max) PrettyName() string { return "max" }

// Buffer is the greatest value so far.
func (e *Max) Buffer() []types.StructField {
	return []types.StructField{bufferField("max", e.DataType())}
}

// Aggregator keeps the highest value.
func (e *Max) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, highest) }

// BoolAnd is true if all values are. It is Min, since false is less than true.
type BoolAnd struct{ Min }

// NewBoolAnd returns bool_and(child).
func NewBoolAnd(child Expression) *BoolAnd { return &BoolAnd{Min{extreme{Child: child}}} }

// PrettyName is the name by which it was called.
func (e *BoolAnd) PrettyName() string { return CalledAs(e, "bool_and") }

// InputTypes is boolean.
func (*BoolAnd) InputTypes() []types.Expected { return []types.Expected{types.Boolean} }

// Replacement is Min.
func (e *BoolAnd) Replacement() Expression { return NewMin(e.Child) }

// BoolOr is true if any value is.
type BoolOr struct{ Max }

// NewBoolOr returns bool_or(child).
func NewBoolOr(child Expression) *BoolOr { return &BoolOr{Max{extreme{Child: child}}} }

// PrettyName is the name by which it was called.
func (e *BoolOr) PrettyName() string { return CalledAs(e, "bool_or") }

// InputTypes is boolean.
func (*BoolOr) InputTypes() []types.Expected { return []types.Expected{types.Boolean} }

// Replacement is Max.
func (e *BoolOr) Replacement() Expression { return NewMax(e.Child) }

// extremeBy is the buffer and the fold that MinBy and MaxBy share. Of rows that tie, the last wins.
type extremeBy struct {
	Node
	Value, Ordering Expression
}

func (e *extremeBy) DataType() types.DataType { return e.Value.DataType() }
func (*extremeBy) Nullable() bool             { return true }

func (e *extremeBy) Buffer() []types.StructField {
	return []types.StructField{
		bufferField("valueWithExtremumOrdering", e.DataType()), bufferField("extremumOrdering", e.Ordering.DataType()),
	}
}

func (e *extremeBy) aggregator(c *Compiler, beats int) Aggregator {
	wins := func(ordering any, buffer Row) bool {
		return ordering != nil && (buffer[1] == nil || types.Compare(buffer[1], ordering) != beats)
	}
	value, ordering := c.Compile(e.Value), c.Compile(e.Ordering)
	return Aggregator{
		Init: startingAt(nil, nil),
		Update: func(buffer, input Row) error {
			key, err := ordering(input)
			if err == nil && wins(key, buffer) {
				buffer[1] = key
				buffer[0], err = value(input)
			}
			return err
		},
		Merge: func(buffer, other Row) error {
			if wins(other[1], buffer) {
				copy(buffer, other[:2])
			}
			return nil
		},
		Result: firstField,
		Exact:  true,
	}
}

// MinBy is Value in the row with the least Ordering.
type MinBy struct{ extremeBy }

// NewMinBy returns min_by(value, ordering).
func NewMinBy(value, ordering Expression) *MinBy {
	return &MinBy{extremeBy{Value: value, Ordering: ordering}}
}

// PrettyName is "min_by".
func (*MinBy) PrettyName() string { return "min_by" }

// Aggregator skips rows whose Ordering is NULL.
func (e *MinBy) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, lowest) }

// MaxBy is Value in the row with the greatest Ordering.
type MaxBy struct{ extremeBy }

// NewMaxBy returns max_by(value, ordering).
func NewMaxBy(value, ordering Expression) *MaxBy {
	return &MaxBy{extremeBy{Value: value, Ordering: ordering}}
}

// PrettyName is "max_by".
func (*MaxBy) PrettyName() string { return "max_by" }

// Aggregator skips rows whose Ordering is NULL.
func (e *MaxBy) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, highest) }

// First is the value in the first row, or with IgnoreNulls the first value that is not NULL.
type First struct {
	Node
	Child       Expression
	IgnoreNulls bool
}

// NewFirst returns first(child, ignoreNulls).
func NewFirst(child Expression, ignoreNulls bool) *First {
	return &First{Child: child, IgnoreNulls: ignoreNulls}
}

// PrettyName is the name by which it was called.
func (e *First) PrettyName() string { return CalledAs(e, "first") }

// DataType is the child's.
func (e *First) DataType() types.DataType { return e.Child.DataType() }

// Nullable is true, since the group may be empty.
func (*First) Nullable() bool { return true }

// Buffer is the value, and whether there is one yet.
func (e *First) Buffer() []types.StructField { return positionalBuffer("first", e.Child) }

func (e *First) planArguments() []Expression { return []Expression{e.Child, Lit(e.IgnoreNulls)} }

// Aggregator evaluates nothing once it has a value.
func (e *First) Aggregator(c *Compiler) Aggregator {
	return positional(c.Compile(e.Child), e.IgnoreNulls, func(buffer Row) bool { return buffer[1] == false })
}

// Last is the value in the last row, or with IgnoreNulls the last value that is not NULL.
type Last struct {
	Node
	Child       Expression
	IgnoreNulls bool
}

// NewLast returns last(child, ignoreNulls).
func NewLast(child Expression, ignoreNulls bool) *Last {
	return &Last{Child: child, IgnoreNulls: ignoreNulls}
}

// PrettyName is the name by which it was called.
func (e *Last) PrettyName() string { return CalledAs(e, "last") }

// DataType is the child's.
func (e *Last) DataType() types.DataType { return e.Child.DataType() }

// Nullable is true, since the group may be empty.
func (*Last) Nullable() bool { return true }

// Buffer is the value, and whether there is one yet.
func (e *Last) Buffer() []types.StructField { return positionalBuffer("last", e.Child) }

func (e *Last) planArguments() []Expression { return []Expression{e.Child, Lit(e.IgnoreNulls)} }

// Aggregator replaces the value at each row.
func (e *Last) Aggregator(c *Compiler) Aggregator {
	return positional(c.Compile(e.Child), e.IgnoreNulls, func(Row) bool { return true })
}

func positionalBuffer(name string, child Expression) []types.StructField {
	return []types.StructField{bufferField(name, child.DataType()), bufferField("valueSet", types.Boolean)}
}

// positional keeps each value that comes while the buffer is open.
func positional(value Evaluator, ignoreNulls bool, open func(buffer Row) bool) Aggregator {
	return Aggregator{
		Init: startingAt(nil, false),
		Update: func(buffer, input Row) error {
			if !open(buffer) {
				return nil
			}
			v, err := value(input)
			if v != nil || !ignoreNulls {
				buffer[0], buffer[1] = v, true
			}
			return err
		},
		Merge: func(buffer, other Row) error {
			if open(buffer) && other[1] == true {
				copy(buffer, other[:2])
			}
			return nil
		},
		Result: firstField,
		Exact:  true,
	}
}
