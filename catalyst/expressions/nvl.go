package expressions

// Nvl is its first argument, or its second where that is NULL. It is also called ifnull.
type Nvl struct{ Inherited }

// NewNvl returns nvl(value, fallback), which stands for coalesce.
func NewNvl(value, fallback Expression) *Nvl {
	return &Nvl{Inherited{Parameters: []Expression{value, fallback}, Child: NewCoalesce(value, fallback)}}
}

// Nvl2 chooses between two values by whether a third is NULL.
type Nvl2 struct{ Inherited }

// NewNvl2 returns nvl2(tested, ifSet, ifNull).
func NewNvl2(tested, ifSet, ifNull Expression) *Nvl2 {
	choice := NewIf(NewIsNotNull(tested), ifSet, ifNull)
	return &Nvl2{Inherited{Parameters: []Expression{tested, ifSet, ifNull}, Child: choice}}
}

// NullIf is its first argument, or NULL where that equals the second.
type NullIf struct{ Inherited }

// NewNullIf returns nullif(value, unwanted). The value, which must be resolved, is evaluated once.
func NewNullIf(value, unwanted Expression) *NullIf {
	choice := NewWith(value, func(ref Expression) Expression {
		return NewIf(NewEqualTo(ref, unwanted), Null(value.DataType()), ref)
	})
	return &NullIf{Inherited{Parameters: []Expression{value, unwanted}, Child: choice}}
}
