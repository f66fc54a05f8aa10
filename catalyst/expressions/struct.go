package expressions

import (
	"slices"
	"strconv"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// CreateNamedStruct makes a struct with one field for each name.
type CreateNamedStruct struct {
	Node
	Names  []string
	Values []Expression
}

// NewStruct returns the row (a, b). A field is named after the column, alias or field that it holds, and
// else after its position.
func NewStruct(values ...Expression) *CreateNamedStruct {
	row := &CreateNamedStruct{Names: make([]string, len(values)), Values: values}
	for i, value := range values {
		row.Names[i] = "col" + strconv.Itoa(i+1)
		switch value := value.(type) {
		case *UnresolvedAttribute:
			row.Names[i] = value.NameParts[len(value.NameParts)-1]
		case *UnresolvedExtractValue:
			if name, ok := value.Extraction.(*Literal); ok && name.Type == types.String {
				row.Names[i] = name.Value.(string)
			}
		case *UnresolvedStar:
			row.Names[i] = "NamePlaceholder"
		case NamedExpression:
			row.Names[i] = value.ColumnName()
		}
	}
	return row
}

// Nullable is false.
func (*CreateNamedStruct) Nullable() bool { return false }

// Foldable reports whether all values are, of which there may be none.
func (e *CreateNamedStruct) Foldable() bool { return AllFoldable(e.Values) }

// DataType has a field for each value.
func (e *CreateNamedStruct) DataType() types.DataType {
	fields := make([]types.StructField, len(e.Values))
	for i, v := range e.Values {
		fields[i] = types.StructField{Name: e.Names[i], Type: v.DataType(), Nullable: Nullable(v)}
	}
	return types.Struct(fields...)
}

// CheckInputs demands a type of bounded size.
func (e *CreateNamedStruct) CheckInputs() *Mismatch { return CheckTypeSize(e.DataType()) }

// Compile gathers the values in a Row.
func (e *CreateNamedStruct) Compile(c *Compiler) Evaluator { return gather(c, e.Values) }

// PrettyName is struct for a call of that function, and else named_struct.
func (e *CreateNamedStruct) PrettyName() string { return CalledAs(e, "named_struct") }

// Print writes named_struct(name, value, ...). Outside plans, struct(value, ...) stays as it was written.
func (e *CreateNamedStruct) Print(p *Printer) {
	args := e.Values
	if p.IsPlan() || e.PrettyName() != "struct" {
		args = make([]Expression, 0, 2*len(e.Values))
		for i, v := range e.Values {
			args = append(args, Lit(e.Names[i]), v)
		}
	}
	p.Call(e.PrettyName(), args...)
}

// CreateArray makes an array of its arguments.
type CreateArray struct{ Merging }

// NewArray returns array(elements...).
func NewArray(elements ...Expression) *CreateArray { return &CreateArray{Merging{Args: elements}} }

// Nullable is false.
func (*CreateArray) Nullable() bool { return false }

// Foldable reports whether all elements are, of which there may be none.
func (e *CreateArray) Foldable() bool { return AllFoldable(e.Args) }

// DataType is an array of the elements' type, which is void if there are none.
func (e *CreateArray) DataType() types.DataType {
	element, ok := types.CommonType(lists.Map(e.Args, Expression.DataType), types.TightestCommonType)
	if !ok {
		element = e.Args[0].DataType()
	}
	return types.ArrayType{Element: element, ContainsNull: slices.ContainsFunc(e.Args, Nullable)}
}

// Compile gathers the elements in a Row.
func (e *CreateArray) Compile(c *Compiler) Evaluator { return gather(c, e.Args) }

// PrettyName is array.
func (*CreateArray) PrettyName() string { return "array" }

// gather makes a row of the values, within the memory limit. A value that stands twice counts twice, as it
// does for whatever prints, compares or copies the row.
func gather(c *Compiler, list []Expression) Evaluator {
	node, evals := c.Node(), c.CompileAll(list)
	sizes := lists.Map(list, func(e Expression) func(any) int64 { return types.Sizing(e.DataType()) })
	return func(row Row) (_ any, err error) {
		values, size := make(Row, len(evals)), int64(0)
		for i, eval := range evals {
			if values[i], err = eval(row); err != nil {
				return nil, err
			}
			size += sizes[i](values[i])
			if err := c.CheckSize(size, 1); err != nil {
				return nil, sqlerr.Locate(err, node)
			}
		}
		return values, nil
	}
}

// CheckTypeSize demands that a type has at most 100,000 parts, at all depths together. Each level of
// subqueries can double them, as with struct(s, s).
func CheckTypeSize(t types.DataType) *Mismatch {
	const most = 100_000
	pending := []types.StructField{{Type: t}}
	for seen := 0; len(pending) > 0; seen++ {
		if seen > most {
			return Mismatchf("TYPE_TOO_LARGE", "its type would have more than %d parts", most)
		}
		last := len(pending) - 1
		pending = append(pending[:last], types.Parts(pending[last].Type)...)
	}
	return nil
}
