package expressions

import (
	"strings"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// unnamed is the mixin of a placeholder in a select list that has no name or id yet.
type unnamed struct{ Unresolved }

// ColumnName is empty.
func (*unnamed) ColumnName() string { return "" }

// ExprID is zero.
func (*unnamed) ExprID() ExprID { return 0 }

// ToAttribute returns an unresolved column without a name.
func (*unnamed) ToAttribute() *AttributeReference { return &AttributeReference{IsNullable: true} }

// UnresolvedAttribute is a column's name as the query wrote it.
type UnresolvedAttribute struct {
	unnamed
	NameParts []string
}

// NewUnresolvedAttribute returns the name made of the given parts.
func NewUnresolvedAttribute(parts ...string) *UnresolvedAttribute {
	return &UnresolvedAttribute{NameParts: parts}
}

// ColumnName joins the parts with dots, and quotes a part that holds one.
func (u *UnresolvedAttribute) ColumnName() string {
	parts := make([]string, len(u.NameParts))
	for i, part := range u.NameParts {
		if parts[i] = part; strings.Contains(part, ".") {
			parts[i] = "`" + part + "`"
		}
	}
	return strings.Join(parts, ".")
}

// ToAttribute returns an unresolved column of that name.
func (u *UnresolvedAttribute) ToAttribute() *AttributeReference {
	return &AttributeReference{Name: u.ColumnName(), IsNullable: true}
}

// Print writes 't.id.
func (u *UnresolvedAttribute) Print(p *Printer) {
	switch p.Style {
	case PlanStyle:
		p.Printf("'%v", u.ColumnName())
	case SQLStyle:
		p.Text(types.QuoteParts(u.NameParts))
	case PrettyStyle:
		p.Text(u.ColumnName())
	}
}

// UnresolvedFunction is a call whose function has not been looked up.
type UnresolvedFunction struct {
	Unresolved
	NameParts []string
	Args      []Expression
	Distinct  bool
	// Filter is the condition of FILTER (WHERE ...), or nil.
	Filter Expression
	// WithinGroup holds the keys of WITHIN GROUP (ORDER BY ...).
	WithinGroup []*SortOrder
	IgnoreNulls bool
}

// NewUnresolvedFunction returns a plain call.
func NewUnresolvedFunction(name string, args ...Expression) *UnresolvedFunction {
	return &UnresolvedFunction{NameParts: []string{name}, Args: args}
}

// Print writes 'name(arg, ...). As in Spark, a filter and the keys of WITHIN GROUP show as more arguments.
func (u *UnresolvedFunction) Print(p *Printer) {
	// Spark's parser builds these two itself, and leaves only their time zone open.
	if name := u.NameParts[0]; p.IsPlan() && len(u.Args) == 3 && (name == "timestampadd" || name == "timestampdiff") {
		p.Printf("%v(%v, None)", name, u.Args)
		return
	}
	if p.IsPlan() {
		p.Text("'")
	}
	p.Printf("%v(%v%v)", types.QuoteParts(u.NameParts), p.distinct(u.Distinct), treenode.Children[Expression](u))
}

func (p *Printer) distinct(distinct bool) string {
	switch {
	case !distinct:
		return ""
	case p.IsPlan():
		return "distinct "
	}
	return "DISTINCT "
}

// UnresolvedStar is * or, with a Target, t.*.
type UnresolvedStar struct {
	unnamed
	Target []string
	// Except names the columns and fields to leave out.
	Except [][]string
	// Replacement, unless it is nil, takes the place of the one column in Except.
	Replacement Expression
}

// Print writes * or t.*.
func (u *UnresolvedStar) Print(p *Printer) { p.writeStar(u.Target) }

func (p *Printer) writeStar(target []string) {
	if len(target) > 0 {
		p.Printf("%v.", types.QuoteParts(target))
	}
	p.Text("*")
}

// UnresolvedAlias holds an item of a select list that gets its name once it is resolved.
type UnresolvedAlias struct {
	unnamed
	Child Expression
}

// UnresolvedIsUnknown is IS [NOT] UNKNOWN.
type UnresolvedIsUnknown struct {
	Unresolved
	Child   Expression
	Negated bool
}

// Print writes (child). Spark's node has no name.
func (u *UnresolvedIsUnknown) Print(p *Printer) { p.Printf("(%v)", u.Child) }

// UnresolvedOrdinal is a position in the select list, from 1, as in GROUP BY 2.
type UnresolvedOrdinal struct {
	Unresolved
	Ordinal int
}

// Print writes unresolvedordinal(2).
func (u *UnresolvedOrdinal) Print(p *Printer) { p.Printf("unresolvedordinal(%v)", u.Ordinal) }
