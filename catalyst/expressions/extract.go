package expressions

import (
	"cmp"
	"slices"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// UnresolvedExtractValue is child[extraction] or child.name. The child's type decides what it means.
type UnresolvedExtractValue struct {
	Unresolved
	Child, Extraction Expression
}

// Print writes child[extraction].
func (u *UnresolvedExtractValue) Print(p *Printer) { p.Printf("%v[%v]", u.Child, u.Extraction) }

// GetStructField reads the field of a struct at a position, from 0. Of an array of structs it reads that
// field of each, which Spark calls GetArrayStructFields.
type GetStructField struct {
	Strict
	Child   Expression
	Ordinal int
	// Spelling is the field's name as the query wrote it, if it did.
	Spelling string `product:"-"`
}

// NewGetStructField returns the field of child at a position.
func NewGetStructField(child Expression, ordinal int) *GetStructField {
	return &GetStructField{Child: child, Ordinal: ordinal}
}

// Field returns the field that is read, spelled as the query did.
func (e *GetStructField) Field() types.StructField {
	t := e.Child.DataType()
	if array, ok := t.(types.ArrayType); ok {
		t = array.Element
	}
	field := t.(*types.StructType).Fields[e.Ordinal]
	field.Name = cmp.Or(e.Spelling, field.Name)
	return field
}

// DataType is the field's, or an array of that.
func (e *GetStructField) DataType() types.DataType {
	field := e.Field()
	if array, ok := e.Child.DataType().(types.ArrayType); ok {
		return types.ArrayType{Element: field.Type, ContainsNull: array.ContainsNull || field.Nullable}
	}
	return field.Type
}

// Nullable reports whether the child is, or the field of a single struct.
func (e *GetStructField) Nullable() bool {
	return Nullable(e.Child) || types.AnyStruct.Accepts(e.Child.DataType()) && e.Field().Nullable
}

// Print writes child.name.
func (e *GetStructField) Print(p *Printer) { p.Printf("%v.%v", e.Child, e.Field().Name) }

// Compile reads the field.
func (e *GetStructField) Compile(c *Compiler) Evaluator {
	read := func(value any) any {
		if value == nil {
			return nil
		}
		return value.(Row)[e.Ordinal]
	}
	if types.AnyArray.Accepts(e.Child.DataType()) {
		return Lift1(c, e.Child, func(structs Row) Row { return lists.Map(structs, read) })
	}
	return Lift1(c, e.Child, read)
}

// GetItem reads the element of an array at a position, from 0, or the value that a map has for a key.
// Spark calls these GetArrayItem and GetMapValue.
type GetItem struct {
	Strict
	Child, Key Expression
	// Lenient gives NULL for a position outside the array, which is otherwise an error.
	Lenient bool
}

// InputTypes asks for the map's key, or else for an array and an integer.
func (e *GetItem) InputTypes() []types.Expected {
	if m, ok := e.Child.DataType().(types.MapType); ok {
		return []types.Expected{m, m.Key}
	}
	return []types.Expected{types.AnyArray, types.Integral}
}

// NoImplicitCasts reports whether the key is a position.
func (e *GetItem) NoImplicitCasts() bool { return !types.AnyMap.Accepts(e.Child.DataType()) }

// DataType is that of the elements or the values.
func (e *GetItem) DataType() types.DataType {
	switch t := e.Child.DataType().(type) {
	case types.ArrayType:
		return t.Element
	case types.MapType:
		return t.Value
	}
	return types.Null
}

// Element returns the expression that is read, if that is plain: the position is a constant, and the
// array is built on the spot and long enough.
func (e *GetItem) Element() (Expression, bool) {
	if array, ok := e.Child.(*CreateArray); ok && Foldable(e.Key) {
		if key, _ := Eval(e.Key, Env{}); key != nil { // A failure shows when e itself is evaluated.
			if i := types.Int64(key); 0 <= i && i < int64(len(array.Args)) {
				return array.Args[i], true
			}
		}
	}
	return nil, false
}

// Nullable is false only for what is sure to be an element that is not NULL.
func (e *GetItem) Nullable() bool {
	if element, ok := e.Element(); ok {
		return Nullable(element)
	}
	array, ok := e.Child.DataType().(types.ArrayType)
	return !ok || array.ContainsNull || e.Lenient || Foldable(e.Key) || Nullable(e.Child) || Nullable(e.Key)
}

// Print writes child[key].
func (e *GetItem) Print(p *Printer) { p.Printf("%v[%v]", e.Child, e.Key) }

// Compile reads the element, or searches the map.
func (e *GetItem) Compile(c *Compiler) Evaluator {
	if t, ok := e.Child.DataType().(types.MapType); ok {
		compare := types.Ordering(t.Key)
		return Lift2(c, e.Child, e.Key, func(m types.Map, key any) any {
			if i := slices.IndexFunc(m.Keys, func(k any) bool { return compare(k, key) == 0 }); i >= 0 {
				return m.Values[i]
			}
			return nil
		})
	}
	return TryLift2(c, e.Child, e.Key, func(array Row, position any) (any, error) {
		switch i := types.Int64(position); {
		case 0 <= i && i < int64(len(array)):
			return array[i], nil
		case e.Lenient:
			return nil, nil
		}
		return nil, sqlerr.New("INVALID_ARRAY_INDEX",
			"an array of %d elements has none at position %d; get() gives NULL instead", len(array), position)
	})
}
