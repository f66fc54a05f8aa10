// Package generators defines the functions that make rows, in a select list, a LATERAL VIEW or FROM.
package generators

import (
	"fmt"
	"iter"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

type rows = iter.Seq[types.Row]

// Functions returns the package's definitions.
func Functions() []*function.Definition {
	return slices.Concat(
		withOuterForm("explode_outer(array())", "NULL", func() *function.Definition {
			return &function.Definition{
				Name: "explode", Signature: "(collection array|map) struct",
				Doc:      "A row for each element of an array, or each entry of a map.",
				Examples: [][2]string{{"explode(array(7, 8))", "7\n8"}, {"explode(map('a', 1))", "a\t1"}},
				Type:     func(args function.Args) types.DataType { return types.Struct(entryColumns(args[0])...) },
				Eval:     function.Of1(func(collection any) rows { return entries(collection, 1) }),
			}
		}),
		withOuterForm("posexplode_outer(array())", "NULL\tNULL", func() *function.Definition {
			return &function.Definition{
				Name: "posexplode", Signature: "(collection array|map) struct",
				Doc:      "Like explode, with the position from 0 in a first column.",
				Examples: [][2]string{{"posexplode(array(7, 8))", "0\t7\n1\t8"}},
				Type: func(args function.Args) types.DataType {
					return types.Struct(slices.Insert(entryColumns(args[0]), 0, types.StructField{Name: "pos", Type: types.Integer})...)
				},
				Eval: function.Of1(func(collection any) rows { return entries(collection, 0) }),
			}
		}),
		withOuterForm("inline_outer(CAST(NULL AS array<struct<a int>>))", "NULL", func() *function.Definition {
			return &function.Definition{
				Name: "inline", Signature: "(input array) struct",
				Doc:      "A row for each struct of an array, with a column for each field.",
				Examples: [][2]string{{"inline(array((1, 'a'), (2, 'b')))", "1\ta\n2\tb"}},
				Check:    checkStructs, Type: structColumns, Eval: inline,
			}
		}),
		[]*function.Definition{stack},
	)
}

// withOuterForm completes a generator of a collection, and adds its twin for which an empty one gives a row.
func withOuterForm(example, result string, define func() *function.Definition) []*function.Definition {
	inner, outer := define(), define()
	inner.Traits = function.Generates | function.Unnests | function.NamedArguments | function.ExactTypes
	inner.Inputs = func(function.Args) []types.Expected { return nil } // Not even NULL is cast.
	if inner.Check == nil {
		inner.Check = checkCollection
	}
	outer.Name, outer.Prints = inner.Name+"_outer", inner.Name
	outer.Traits, outer.Inputs, outer.Check = inner.Traits|function.Outer, inner.Inputs, inner.Check
	outer.Doc = "Like " + inner.Name + ", but an empty or NULL argument gives one row of NULLs."
	outer.Examples = [][2]string{{example, result}}
	return []*function.Definition{inner, outer}
}

func checkCollection(args function.Args) *expressions.Mismatch {
	if want := (types.OneOf{types.AnyArray, types.AnyMap}); !want.Accepts(args[0].DataType()) {
		return expressions.UnexpectedInput(0, want, args[0])
	}
	return nil
}

func entryColumns(collection expressions.Expression) []types.StructField {
	if m, ok := collection.DataType().(types.MapType); ok {
		return []types.StructField{{Name: "key", Type: m.Key}, {Name: "value", Type: m.Value, Nullable: m.ValueContainsNull}}
	}
	array := collection.DataType().(types.ArrayType)
	return []types.StructField{{Name: "col", Type: array.Element, Nullable: array.ContainsNull}}
}

// entries gives the position and the element, or the key and the value, less so many columns at the front.
func entries(collection any, skipped int) rows {
	m, isMap := collection.(types.Map)
	if !isMap {
		m.Keys = collection.(types.Row)
	}
	return func(yield func(types.Row) bool) {
		for i, key := range m.Keys {
			row := types.Row{int32(i), key, nil}[:2]
			if isMap {
				row = append(row, m.Values[i])
			}
			if !yield(row[skipped:]) {
				return
			}
		}
	}
}

func checkStructs(args function.Args) *expressions.Mismatch {
	if array, ok := args[0].DataType().(types.ArrayType); !ok || !types.AnyStruct.Accepts(array.Element) {
		return expressions.Mismatchf("UNEXPECTED_INPUT_TYPE", "the argument must be an array of structs, not %s", args[0].DataType())
	}
	return nil
}

func structColumns(args function.Args) types.DataType {
	array := args[0].DataType().(types.ArrayType)
	columns := slices.Clone(array.Element.(*types.StructType).Fields)
	for i := range columns {
		columns[i].Nullable = columns[i].Nullable || array.ContainsNull
	}
	return types.Struct(columns...)
}

func inline(c *expressions.Compiler, args function.Args) expressions.Evaluator {
	nulls := make(types.Row, len(structColumns(args).(*types.StructType).Fields))
	return expressions.Lift1(c, args[0], func(structs types.Row) rows {
		return counted(int64(len(structs)), func(i int64) types.Row {
			if row, ok := structs[i].(types.Row); ok {
				return row
			}
			return nulls
		})
	})
}

// counted makes rows as they are read, so that any number of them takes no memory.
func counted(n int64, rowAt func(i int64) types.Row) rows {
	return func(yield func(types.Row) bool) {
		for i := int64(0); i < n && yield(rowAt(i)); i++ {
		}
	}
}

// ReplicateRows is the generator behind EXCEPT ALL and INTERSECT ALL. It repeats a row of its other
// arguments as many times as the first one says.
var ReplicateRows = &function.Definition{
	Name: "replicaterows", Signature: "(copies bigint, columns any...) struct", Traits: function.Generates,
	Type: func(args function.Args) types.DataType {
		return numbered(len(args)-1, func(i int) types.DataType { return args[i+1].DataType() })
	},
	Eval: function.Lenient(func(_ *expressions.Env, v []any) (rows, error) {
		copies, _ := v[0].(int64)
		return counted(copies, func(int64) types.Row { return v[1:] }), nil
	}),
}

// numbered returns nullable columns that are called col0, col1 and so on.
func numbered(n int, typeAt func(i int) types.DataType) types.DataType {
	columns := make([]types.StructField, n)
	for i := range columns {
		columns[i] = types.StructField{Name: fmt.Sprint("col", i), Type: typeAt(i), Nullable: true}
	}
	return types.Struct(columns...)
}
