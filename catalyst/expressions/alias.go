package expressions

import (
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Alias gives the value of an expression a name and an id, which makes it a new column.
type Alias struct {
	Node
	Child     Expression
	Name      string
	ID        ExprID
	Qualifier []string
	Metadata  Metadata
}

// NewAlias names an expression, under a new id.
func NewAlias(child Expression, name string) *Alias {
	return &Alias{Child: child, Name: name, ID: NewExprID()}
}

// DataType is the child's.
func (a *Alias) DataType() types.DataType { return a.Child.DataType() }

// Resolved reports whether the child is, and is one value.
func (a *Alias) Resolved() bool {
	_, generates := a.Child.(Generator)
	return !generates && Resolved(a.Child)
}

// Nullable reports whether the child is.
func (a *Alias) Nullable() bool { return Nullable(a.Child) }

// Foldable is false, since folding would lose the name.
func (*Alias) Foldable() bool { return false }

// ColumnName returns Name.
func (a *Alias) ColumnName() string { return a.Name }

// ExprID returns ID.
func (a *Alias) ExprID() ExprID { return a.ID }

var aliasAttribute treenode.Lazy[*AttributeReference]

// ToAttribute returns the column that the alias makes.
func (a *Alias) ToAttribute() *AttributeReference {
	return aliasAttribute.Get(a, func() *AttributeReference {
		attr := &AttributeReference{Name: a.Name, IsNullable: true, ID: a.ID, Qualifier: a.Qualifier, Metadata: a.Metadata}
		if column, ok := a.Child.(*AttributeReference); ok {
			attr.Metadata |= column.Metadata & Bounded
		}
		if a.Resolved() {
			attr.Type, attr.IsNullable = a.DataType(), a.Nullable()
		}
		return attr
	})
}

// NewInstance returns the same alias under a new id.
func (a *Alias) NewInstance() *Alias { return a.WithID(NewExprID()) }

// WithID returns a with the given id.
func (a *Alias) WithID(id ExprID) *Alias {
	return withField(a, id, func(c *Alias) *ExprID { return &c.ID })
}

// WithName returns a with the given name.
func (a *Alias) WithName(name string) *Alias {
	return withField(a, name, func(c *Alias) *string { return &c.Name })
}

// WithChild returns the same name and id over another expression.
func (a *Alias) WithChild(child Expression) *Alias {
	return withField(a, child, func(c *Alias) *Expression { return &c.Child })
}

// Compile evaluates the child.
func (a *Alias) Compile(c *Compiler) Evaluator { return c.Compile(a.Child) }

// Print writes child AS name#1.
func (a *Alias) Print(p *Printer) {
	p.Print(a.Child)
	p.Text(" AS ")
	if !p.IsPlan() {
		p.writeQualified(a.Qualifier, a.Name)
		return
	}
	p.Text(a.Name)
	p.writeID(a.ID, a.ToAttribute().Type)
}

// TrimAliases removes every Alias from e.
func TrimAliases(e Expression) Expression {
	return treenode.TransformUp(e, func(a *Alias) Expression { return a.Child })
}

// TrimNonTopLevelAliases removes every Alias below the root of e.
func TrimNonTopLevelAliases(e Expression) Expression {
	return treenode.MapChildren(e, TrimAliases)
}
