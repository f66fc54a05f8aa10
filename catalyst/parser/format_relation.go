package parser

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

func (f *formatter) relation(p plan) {
	if input, write := f.asSuffix(p); input != nil {
		f.nestedRelation(input, match.Is[*plans.Sample](p))
		write()
		return
	}
	if rows, input, ok := plans.AsLimit(p); ok {
		f.nestedRelation(input, true)
		f.write(" TABLESAMPLE (", rows, " ROWS)")
		return
	}
	switch p := p.(type) {
	case *plans.UnresolvedRelation:
		f.write(fullName(p.NameParts))
	case *plans.UnresolvedTableValuedFunction:
		f.write(fullName(p.NameParts), "(", p.Args, ")")
	case *plans.LocalRelation, *plans.UnresolvedInlineTable:
		f.inlineTable(p)
	case *plans.SubqueryAlias:
		f.aliasedRelation(p)
	case *plans.Generate:
		f.lateralView(p)
	default:
		f.fail(noSQLFor(p))
	}
}

// nestedRelation writes a relation, and if it has to be one operand, any but a table's name in parentheses.
func (f *formatter) nestedRelation(p plan, asOperand bool) {
	asOperand = asOperand && !match.Is[*plans.UnresolvedRelation](p)
	f.writeIf(asOperand, "(")
	f.relation(p)
	f.writeIf(asOperand, ")")
}

var joinKeywords = map[plans.JoinType]string{
	plans.Inner: " JOIN ", plans.Cross: " CROSS JOIN ", plans.LeftSemi: " LEFT SEMI JOIN ", plans.LeftAnti: " LEFT ANTI JOIN ",
	plans.LeftOuter: " LEFT JOIN ", plans.RightOuter: " RIGHT JOIN ", plans.FullOuter: " FULL JOIN ",
}

func (f *formatter) join(j *plans.Join) {
	kind, using := j.JoinType, []string(nil)
	switch t := kind.(type) {
	case plans.NaturalJoin:
		f.write(" NATURAL")
		kind = t.Type
	case plans.UsingJoin:
		kind, using = t.Type, t.Columns
	}
	f.write(joinKeywords[kind])
	nested, _ := f.asSuffix(j.Right)
	f.nestedRelation(j.Right, nested != nil)
	f.writeIf(j.Condition != nil, " ON ", j.Condition)
	f.writeIf(using != nil, " USING", nameList(using))
}

func (f *formatter) aliasedRelation(alias *plans.SubqueryAlias) {
	body := alias.Child
	columns := peel[*plans.UnresolvedSubqueryColumnAliases](&body)
	var ownNames []string
	switch b := body.(type) {
	case *plans.UnresolvedRelation:
		f.relation(b)
	case *plans.UnresolvedTVFAliases:
		f.relation(b.Child)
		ownNames = b.OutputNames
	case *plans.Join, *plans.LateralJoin, *plans.SubqueryAlias, *plans.UnresolvedTableValuedFunction:
		if !fitsFrom(b) {
			f.write("(", b, ")")
			break
		}
		_, function := b.(*plans.UnresolvedTableValuedFunction)
		bare := function && columns == nil
		f.writeIf(!bare, "(")
		f.relation(b)
		f.writeIf(!bare, ")")
	case *plans.LocalRelation, *plans.UnresolvedInlineTable:
		if columns == nil {
			ownNames = f.inlineTable(b)
		} else {
			f.write("(", b, ")")
		}
	default:
		if f.write("(", b, ")"); alias.Name == plans.UnnamedSubquery && columns == nil {
			return
		}
	}
	f.write(" AS ", name(alias.Name))
	f.writeIf(ownNames != nil, nameList(ownNames))
	f.columnAliases(columns)
}

func (f *formatter) columnAliases(columns *plans.UnresolvedSubqueryColumnAliases) {
	if columns != nil {
		f.write(nameList(columns.OutputNames))
	}
}

// inlineTable writes the rows of VALUES, and returns the names of its columns.
func (f *formatter) inlineTable(p plan) []string {
	table, ok := p.(*plans.UnresolvedInlineTable)
	if !ok {
		table = asInlineTable(p.(*plans.LocalRelation))
	}
	f.write("VALUES ")
	separated(f, table.Rows, ", ", func(row []expression) { f.write("(", row, ")") })
	return table.Names
}

func asInlineTable(relation *plans.LocalRelation) *plans.UnresolvedInlineTable {
	table := &plans.UnresolvedInlineTable{Names: expressions.SchemaOf(relation.Attributes).Names()}
	for _, values := range relation.Rows {
		row := make([]expression, len(values))
		for i, value := range values {
			t := relation.Attributes[i].Type
			if row[i] = expressions.NewLiteral(value, t); types.IsDecimal(t) && value != nil || types.IsNested(t) {
				row[i] = expressions.NewCast(row[i], t)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
