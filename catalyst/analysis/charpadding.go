package analysis

import (
	"slices"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/builtin/text"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// ApplyCharTypePadding makes trailing spaces count for nothing in a CHAR(n) column. It pads the column to
// its length where it is read, and the shorter side where it is compared with a constant or another CHAR.
//
//	Filter (code#1 = x)           Filter (code#1 = rpad(x, 3,  ))
//	+- Relation [code#1]     =>   +- Project [readSidePadding(code#2, 3) AS code#1]
//	                                 +- Relation [code#2]
var ApplyCharTypePadding = Rule{
	Name: "ApplyCharTypePadding",
	Doc:  "Pads CHAR columns where they are read and where they are compared.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		// Subqueries and views wait for the whole statement, in which all columns have their final ids.
		r := resolverOf(run)
		if r.outer != nil || r.viewDepth > 0 || !r.readsBoundedStrings() || !plans.Resolved(plan) {
			return plan, nil
		}
		p := padder{declarationsIn(plan), r.env()}
		return treenode.TransformUp(plan, func(operator logicalPlan) logicalPlan {
			if relation, ok := operator.(*plans.Relation); ok {
				return paddedRelation(relation)
			}
			return queryplan.TransformExpressionsUp(operator, p.comparison)
		}, queryplan.WithSubqueries[expression](), run.Option()), nil
	},
}

func (s *statement) readsBoundedStrings() bool {
	for _, relation := range s.relations {
		if slices.ContainsFunc(relation.Table.Schema().Fields, func(f types.StructField) bool { return f.Bounded != nil }) {
			return true
		}
	}
	return false
}

// paddedRelation gives the old ids to the padded columns, so that nothing above it need change.
func paddedRelation(relation *plans.Relation) logicalPlan {
	inner, list := treenode.Copy(relation), expressions.Named(relation.Attributes)
	inner.Attributes = slices.Clone(relation.Attributes)
	for i, field := range relation.Table.Schema().Fields {
		if column := relation.Attributes[i]; holdsBounded(field.Declared(), false) {
			inner.Attributes[i] = column.NewInstance()
			value := paddedOnReading(inner.Attributes[i], field.Bounded)
			list[i] = &expressions.Alias{Child: value, Name: column.Name, ID: column.ID, Metadata: expressions.Bounded}
		}
	}
	if slices.Equal(inner.Attributes, relation.Attributes) {
		return relation
	}
	return plans.NewProject(list, inner)
}

// declarations holds the type of each column that is a table's CHAR or VARCHAR column, under whatever name.
type declarations map[expressions.ExprID]types.DataType

func declarationsIn(plan logicalPlan) declarations {
	declared, definitions := declarations{}, map[plans.CTEID][]*attribute{}
	inherit := func(columns, sources []*attribute) {
		for i := range min(len(columns), len(sources)) {
			declared[columns[i].ID] = declared[sources[i].ID]
		}
	}
	for operator := range treenode.All[logicalPlan](plan, treenode.BottomUp(), queryplan.WithSubqueries[expression]()) {
		switch operator := operator.(type) {
		case *plans.Relation:
			for i, field := range operator.Table.Schema().Fields {
				declared[operator.Attributes[i].ID] = field.Bounded
			}
		case *plans.CTERelationDef:
			definitions[operator.ID] = operator.Output()
		case *plans.CTERelationRef:
			inherit(operator.Attributes, definitions[operator.CTEID])
		}
		for _, e := range plans.Expressions(operator) {
			if alias, ok := e.(*expressions.Alias); ok {
				declared[alias.ID] = declared.of(renamedColumn(alias))
			}
		}
	}
	return declared
}

// renamedColumn sees through the padding of a column, and through the cast that a view puts around it.
func renamedColumn(alias *expressions.Alias) expression {
	if cast, ok := alias.Child.(*expressions.Cast); ok && !cast.Explicit && types.SameType(cast.To, cast.Child.DataType()) {
		return cast.Child
	}
	if treenode.Exists(alias.Child, readSidePadding.Calls) {
		return expressions.References(alias.Child).Slice()[0]
	}
	return alias.Child
}

func (d declarations) of(e expression) types.DataType {
	switch column := e.(type) {
	case *attribute:
		return d[column.ID]
	case *expressions.OuterReference:
		return d[column.ExprID()]
	}
	return nil
}

// DeclaredSchema returns the columns of an analyzed query. Those that are a table's CHAR or VARCHAR
// column keep that declaration.
func DeclaredSchema(query plans.LogicalPlan) *types.StructType {
	schema, declared := expressions.SchemaOf(query.Output()), declarationsIn(query)
	for i, column := range query.Output() {
		schema.Fields[i].Bounded = declared[column.ID]
	}
	return schema
}

type padder struct {
	declarations
	env expressions.Env
}

// comparison pads the operands of a comparison or of IN with constants to one length, if all their lengths are known.
func (p padder) comparison(e expression) expression {
	if in, ok := e.(*expressions.In); !match.Is[expressions.BinaryComparison](e) && (!ok || !expressions.AllFoldable(in.List)) {
		return e
	}
	operands := treenode.Children(e)
	if !slices.ContainsFunc(operands, p.isChar) {
		return e
	}
	lengths := lists.Map(operands, p.length)
	if slices.Contains(lengths, unknownLength) {
		return e
	}
	longest, i := slices.Max(lengths), -1
	return treenode.MapChildren(e, func(operand expression) expression {
		if i++; lengths[i] == longest || lengths[i] == nullLength {
			return operand
		}
		return text.RPad.Of(p.env, operand, expressions.Lit(longest), expressions.Lit(" "))
	})
}

func (p padder) isChar(e expression) bool {
	t, _ := p.of(e).(types.BoundedString)
	return t.Padded
}

const unknownLength, nullLength = -2, -1

// length is that of a CHAR column or of a constant string.
func (p padder) length(e expression) int {
	if p.isChar(e) {
		return p.of(e).(types.BoundedString).Length
	}
	if !expressions.Foldable(e) {
		return unknownLength
	}
	switch value, err := expressions.Eval(e, p.env); {
	case err != nil:
		return unknownLength // The failure belongs to the first row that reaches it.
	case value == nil:
		return nullLength
	default:
		return utf8.RuneCountInString(value.(string))
	}
}
