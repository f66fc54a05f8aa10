package expressions

import (
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Lambda is the argument (x, y) -> body of a higher-order function. It evaluates to a
// func(arguments ...any) (any, error), which is good until the next row.
type Lambda struct {
	Node
	Body       Expression
	Parameters []*LambdaVariable `tree:"-"`
	// Hidden says that the query wrote only the body, which reads no parameter.
	Hidden bool
}

// IsBound reports whether the function that takes the lambda has given its parameters their types.
func (l *Lambda) IsBound() bool { return AllResolved(l.Parameters) }

// Resolved reports whether the parameters and the body are.
func (l *Lambda) Resolved() bool { return l.IsBound() && Resolved(l.Body) }

// DataType is the body's.
func (l *Lambda) DataType() types.DataType { return l.Body.DataType() }

// Nullable is false, whatever the body may give.
func (*Lambda) Nullable() bool { return false }

// Foldable is false.
func (*Lambda) Foldable() bool { return false }

// References is what the body reads besides the parameters.
func (l *Lambda) References() AttributeSet {
	return References(l.Body).Minus(References(l.Parameters...))
}

// Canonical numbers the parameters by the height of the node, which no lambda inside it shares.
func (l *Lambda) Canonical() Expression {
	canonical, renamed := &Lambda{}, map[ExprID]*LambdaVariable{}
	for i, p := range l.Parameters {
		renamed[p.ID] = &LambdaVariable{Type: p.Type, IsNullable: true, ID: -ExprID(treenode.Height[Expression](l)<<16 + i)}
		canonical.Parameters = append(canonical.Parameters, renamed[p.ID])
	}
	canonical.Body = Canonicalize(treenode.TransformUp(l.Body, func(v *LambdaVariable) Expression {
		if parameter, ok := renamed[v.ID]; ok {
			return parameter
		}
		return v
	}))
	return canonical
}

// Print writes lambdafunction(body, parameter, ...).
func (l *Lambda) Print(p *Printer) {
	p.Printf("lambdafunction(%v, %v", l.Body, List(l.Parameters))
	if p.IsPlan() {
		p.Printf(", %v", l.Hidden)
	}
	p.Text(")")
}

// Compile makes the func, which ignores the arguments for which it has no parameter.
func (l *Lambda) Compile(c *Compiler) Evaluator {
	cells := lists.Map(l.Parameters, func(p *LambdaVariable) *any { return c.declare(p.ID) })
	body := c.Compile(l.Body)
	var current Row
	var call any = func(arguments ...any) (any, error) {
		if err := c.Interrupted(); err != nil {
			return nil, err
		}
		for i, cell := range cells {
			*cell = arguments[i]
		}
		return body(current)
	}
	return func(row Row) (any, error) {
		current = row
		return call, nil
	}
}

// LambdaVariable is a parameter of a Lambda, or a use of one. Until it has a Type it is any name in a
// lambda's body, and may yet turn out to mean a column.
type LambdaVariable struct {
	Node
	NameParts  []string
	Type       types.DataType `tree:"-"`
	IsNullable bool
	ID         ExprID
}

// NewLambdaVariable returns a parameter with a new id, for the values of a field or of one of [types.Parts].
func NewLambdaVariable(name string, values types.StructField) *LambdaVariable {
	return &LambdaVariable{NameParts: []string{name}, Type: values.Type, IsNullable: values.Nullable, ID: NewExprID()}
}

// DataType is that of the values that the variable takes.
func (v *LambdaVariable) DataType() types.DataType { return v.ToAttribute().DataType() }

// Nullable reports whether one of those may be NULL.
func (v *LambdaVariable) Nullable() bool { return v.IsNullable }

// Resolved reports whether the type is known.
func (v *LambdaVariable) Resolved() bool { return v.Type != nil }

// ColumnName joins the parts of the name with dots.
func (v *LambdaVariable) ColumnName() string { return strings.Join(v.NameParts, ".") }

// ExprID returns ID.
func (v *LambdaVariable) ExprID() ExprID { return v.ID }

// ToAttribute returns the variable as a column, which no operator gives.
func (v *LambdaVariable) ToAttribute() *AttributeReference {
	return &AttributeReference{Name: v.ColumnName(), Type: v.Type, IsNullable: v.IsNullable, ID: v.ID}
}

// References holds that column, so that no rule moves a use of the variable out of its lambda.
func (v *LambdaVariable) References() AttributeSet { return NewAttributeSet(v.ToAttribute()) }

// Print writes lambda x#1. A column's name does not tell one variable from another.
func (v *LambdaVariable) Print(p *Printer) {
	switch {
	case p.IsPlan():
		p.Printf("lambda %v", v.ToAttribute())
	case v.Resolved():
		p.Text("namedlambdavariable()")
	default:
		p.Text(v.ColumnName())
	}
}

// Compile reads the argument of the current call.
func (v *LambdaVariable) Compile(c *Compiler) Evaluator { return c.variable(v.ID) }

// declare returns the place for the value of a lambda's parameter or of a common expression.
func (c *Compiler) declare(id ExprID) *any {
	if c.common == nil {
		c.common = map[ExprID]*any{}
	}
	c.common[id] = new(any)
	return c.common[id]
}

// variable reads what was last put in a declared place.
func (c *Compiler) variable(id ExprID) Evaluator {
	value, ok := c.common[id]
	if !ok {
		return c.Fail(sqlerr.Internal("%s is used outside the expression that defines it", String(c.current)))
	}
	return func(Row) (any, error) { return *value, nil }
}
