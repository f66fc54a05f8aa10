package expressions

import "github.com/treekit/treekit/catalyst/types"

// CreateNamedStruct makes a struct with one field for each name.
type CreateNamedStruct struct {
	Node
	Names  []string
	Values []Expression
}

// Nullable is false.
func (*CreateNamedStruct) Nullable() bool { return false }

// DataType has a field for each value.
func (e *CreateNamedStruct) DataType() types.DataType {
	fields := make([]types.StructField, len(e.Values))
	for i, v := range e.Values {
		fields[i] = types.StructField{Name: e.Names[i], Type: v.DataType(), Nullable: Nullable(v)}
	}
	return types.Struct(fields...)
}

// Compile gathers the values in a Row.
func (e *CreateNamedStruct) Compile(c *Compiler) Evaluator {
	values := c.CompileAll(e.Values)
	return func(row Row) (any, error) { return EvalAll(values, row) }
}

// Print writes named_struct(name, value, ...).
func (e *CreateNamedStruct) Print(p *Printer) {
	args := make([]Expression, 0, 2*len(e.Values))
	for i, v := range e.Values {
		args = append(args, Lit(e.Names[i]), v)
	}
	p.Call("named_struct", args...)
}

// GetStructField reads the field of a struct at a position, from 0.
type GetStructField struct {
	Strict
	Child   Expression
	Ordinal int
}

// NewGetStructField returns the field of child at a position.
func NewGetStructField(child Expression, ordinal int) *GetStructField {
	return &GetStructField{Child: child, Ordinal: ordinal}
}

// field returns the field's name and type.
func (e *GetStructField) field() types.StructField {
	return e.Child.DataType().(*types.StructType).Fields[e.Ordinal]
}

// DataType is the field's.
func (e *GetStructField) DataType() types.DataType { return e.field().Type }

// Nullable reports whether the struct or the field is.
func (e *GetStructField) Nullable() bool { return Nullable(e.Child) || e.field().Nullable }

// Print writes child.name.
func (e *GetStructField) Print(p *Printer) { p.Printf("%v.%v", e.Child, e.field().Name) }

// Compile reads the field.
func (e *GetStructField) Compile(c *Compiler) Evaluator {
	return Lift1(c, e.Child, func(fields Row) any { return fields[e.Ordinal] })
}
