package expressions

import (
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// AttributeReference is a column of an operator's input or output.
type AttributeReference struct {
	Node
	Name string
	// Type is nil in the output of an operator that is not resolved yet.
	Type       types.DataType `tree:"-"`
	IsNullable bool
	Metadata   Metadata
	ID         ExprID
	// Qualifier is what may stand before the name: catalog, database and table, or an alias.
	Qualifier []string
}

// NewAttribute returns a column with a new id.
func NewAttribute(name string, t types.DataType, nullable bool) *AttributeReference {
	return &AttributeReference{Name: name, Type: t, IsNullable: nullable, ID: NewExprID()}
}

// DataType is the column's type.
func (a *AttributeReference) DataType() types.DataType {
	if a.Type == nil {
		return types.Null
	}
	return a.Type
}

// Nullable reports whether the column may hold NULL.
func (a *AttributeReference) Nullable() bool { return a.IsNullable }

// NullIntolerant is true, so that a filter on a boolean column implies that it is not NULL.
func (*AttributeReference) NullIntolerant() bool { return true }

// Resolved reports whether the type is known.
func (a *AttributeReference) Resolved() bool { return a.Type != nil }

// Foldable is false.
func (*AttributeReference) Foldable() bool { return false }

// ColumnName returns Name.
func (a *AttributeReference) ColumnName() string { return a.Name }

// ExprID returns ID.
func (a *AttributeReference) ExprID() ExprID { return a.ID }

// ToAttribute returns a itself.
func (a *AttributeReference) ToAttribute() *AttributeReference { return a }

// Canonical keeps only the id and the type.
func (a *AttributeReference) Canonical() Expression { return a.CanonicalAs(a.ID) }

// CanonicalAs is Canonical under another id.
func (a *AttributeReference) CanonicalAs(id ExprID) *AttributeReference {
	c := treenode.Copy(a)
	c.Name, c.IsNullable, c.Metadata, c.ID, c.Qualifier = "none", true, 0, id, nil
	return c
}

func (a *AttributeReference) isCanonical() bool {
	return a.Name == "none" && a.IsNullable && a.Metadata == 0 && len(a.Qualifier) == 0
}

// Compile reads the column from the row.
func (a *AttributeReference) Compile(c *Compiler) Evaluator {
	ordinal, ok := c.ordinals[a.ID]
	if !ok {
		return c.Fail(missingColumn(a))
	}
	return column(ordinal)
}

// Print writes id#1, t.id or id.
func (a *AttributeReference) Print(p *Printer) {
	switch {
	case p.Style == PrettyStyle:
		p.Text(a.Name)
	case p.Style == SQLStyle:
		p.writeQualified(a.Qualifier, a.Name)
	case a.Type == nil:
		p.Printf("'%v", a.Name)
	default:
		p.Text(a.Name)
		p.writeID(a.ID, a.Type)
	}
}

func (p *Printer) writeQualified(qualifier []string, name string) {
	for _, part := range qualifier {
		p.Printf("%v.", types.QuoteIfNeeded(part))
	}
	p.Text(types.QuoteIfNeeded(name))
}

// NewInstance returns the same column under a new id.
func (a *AttributeReference) NewInstance() *AttributeReference { return a.WithID(NewExprID()) }

// WithID returns a with the given id.
func (a *AttributeReference) WithID(id ExprID) *AttributeReference {
	return withField(a, id, func(c *AttributeReference) *ExprID { return &c.ID })
}

// WithName returns a with the given name.
func (a *AttributeReference) WithName(name string) *AttributeReference {
	return withField(a, name, func(c *AttributeReference) *string { return &c.Name })
}

// WithNullability returns a with the given nullability.
func (a *AttributeReference) WithNullability(nullable bool) *AttributeReference {
	return withField(a, nullable, func(c *AttributeReference) *bool { return &c.IsNullable })
}

// WithType returns a with the given type.
func (a *AttributeReference) WithType(t types.DataType) *AttributeReference {
	return withField(a, t, func(c *AttributeReference) *types.DataType { return &c.Type })
}

// WithMetadata returns a with the given notes in place of its own.
func (a *AttributeReference) WithMetadata(m Metadata) *AttributeReference {
	return withField(a, m, func(c *AttributeReference) *Metadata { return &c.Metadata })
}

// WithQualifier returns a with the given qualifier.
func (a *AttributeReference) WithQualifier(qualifier []string) *AttributeReference {
	c := treenode.Copy(a)
	c.Qualifier = qualifier
	return c
}

// OuterReference is a column of the enclosing query, read inside a subquery. It is a leaf, so rules
// that rewrite the subquery's own columns pass it by.
type OuterReference struct {
	Node
	Attribute *AttributeReference `tree:"-"`
}

// DataType is the column's type.
func (o *OuterReference) DataType() types.DataType { return o.Attribute.DataType() }

// Nullable reports whether the column may hold NULL.
func (o *OuterReference) Nullable() bool { return o.Attribute.IsNullable }

// ColumnName is the column's name.
func (o *OuterReference) ColumnName() string { return o.Attribute.Name }

// ExprID is the column's id.
func (o *OuterReference) ExprID() ExprID { return o.Attribute.ID }

// ToAttribute returns the column.
func (o *OuterReference) ToAttribute() *AttributeReference { return o.Attribute }

// Canonical keeps only the column's id and type.
func (o *OuterReference) Canonical() Expression {
	return &OuterReference{Attribute: Canonicalize(o.Attribute).(*AttributeReference)}
}

// Print writes outer(id#1).
func (o *OuterReference) Print(p *Printer) {
	if p.IsPlan() {
		p.Call("outer", o.Attribute)
		return
	}
	p.Printf("outer(%v)", SQL(o.Attribute))
}
