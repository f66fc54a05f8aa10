package expressions

import (
	"slices"

	"github.com/treekit/treekit/catalyst/types"
)

// If is Then where the predicate is true, and Else where it is false or NULL. It evaluates only the
// branch that it takes.
type If struct {
	Node
	Predicate, Then, Else Expression
}

// NewIf returns if(predicate, then, otherwise).
func NewIf(predicate, then, otherwise Expression) *If {
	return &If{Predicate: predicate, Then: then, Else: otherwise}
}

func (e *If) asCase() *CaseWhen { return NewCaseWhen([]Branch{{e.Predicate, e.Then}}, e.Else) }

// DataType is that of the branches.
func (e *If) DataType() types.DataType { return MergedType(e.Then, e.Else) }

// Nullable reports whether a branch is.
func (e *If) Nullable() bool { return Nullable(e.Then) || Nullable(e.Else) }

// CheckInputs is as for CaseWhen.
func (e *If) CheckInputs() *Mismatch { return e.asCase().CheckInputs() }

// Compile is as for CaseWhen.
func (e *If) Compile(c *Compiler) Evaluator { return e.asCase().Compile(c) }

// Print writes if (p) a else b, or (IF(p, a, b)).
func (e *If) Print(p *Printer) {
	if p.IsPlan() {
		p.Printf("if (%v) %v else %v", e.Predicate, e.Then, e.Else)
		return
	}
	p.Printf("(IF(%v, %v, %v))", e.Predicate, e.Then, e.Else)
}

// Branch is one WHEN ... THEN ... of a CaseWhen.
type Branch struct{ When, Then Expression }

// CaseWhen is the value of the first branch whose condition is true. It evaluates nothing after that.
type CaseWhen struct {
	Node
	Branches []Branch
	// Else is nil when there is none, which means NULL.
	Else Expression
}

// NewCaseWhen returns a CASE with at least one branch.
func NewCaseWhen(branches []Branch, otherwise Expression) *CaseWhen {
	return &CaseWhen{Branches: branches, Else: otherwise}
}

// Values returns each Then, followed by Else if there is one.
func (e *CaseWhen) Values() []Expression {
	values := make([]Expression, len(e.Branches), len(e.Branches)+1)
	for i, branch := range e.Branches {
		values[i] = branch.Then
	}
	if e.Else != nil {
		values = append(values, e.Else)
	}
	return values
}

// DataType is that of the values.
func (e *CaseWhen) DataType() types.DataType {
	t := e.Branches[0].Then.DataType()
	if !types.IsNested(t) {
		return t // Spares listing the values.
	}
	return mergeTypes(t, e.Values()[1:])
}

// Nullable reports whether a value that can be reached is.
func (e *CaseWhen) Nullable() bool {
	for _, branch := range e.Branches {
		if nullable := Nullable(branch.Then); nullable || IsTrue(branch.When) {
			return nullable
		}
	}
	return e.Else == nil || Nullable(e.Else)
}

// CheckInputs demands boolean conditions, and values of one type.
func (e *CaseWhen) CheckInputs() *Mismatch {
	if m := CheckSameType(e.Values()...); m != nil {
		return m
	}
	if i := slices.IndexFunc(e.Branches, func(b Branch) bool { return b.When.DataType() != types.Boolean }); i >= 0 {
		return UnexpectedInput(2*i, types.Boolean, e.Branches[i].When)
	}
	return nil
}

// Compile tries the conditions in turn.
func (e *CaseWhen) Compile(c *Compiler) Evaluator {
	conditions, values := make([]Evaluator, len(e.Branches)), c.CompileAll(e.Values())
	for i, branch := range e.Branches {
		conditions[i] = c.Compile(branch.When)
	}
	return func(row Row) (any, error) {
		for i, condition := range conditions {
			holds, err := condition(row)
			if err != nil {
				return nil, err
			}
			if holds == true {
				return values[i](row)
			}
		}
		if e.Else == nil {
			return nil, nil
		}
		return values[len(conditions)](row)
	}
}

// Print writes CASE WHEN p THEN a ELSE b END.
func (e *CaseWhen) Print(p *Printer) {
	p.Text("CASE")
	for _, branch := range e.Branches {
		p.Printf(" WHEN %v THEN %v", branch.When, branch.Then)
	}
	if e.Else != nil {
		p.Printf(" ELSE %v", e.Else)
	}
	p.Text(" END")
}

// Coalesce is its first argument that is not NULL. It evaluates none after that.
type Coalesce struct{ Merging }

// NewCoalesce returns coalesce(args), for at least one argument.
func NewCoalesce(args ...Expression) *Coalesce { return &Coalesce{Merging{Args: args}} }

// PrettyName is "coalesce".
func (*Coalesce) PrettyName() string { return "coalesce" }

// Nullable reports whether every argument is.
func (e *Coalesce) Nullable() bool { return all(e.Args, Nullable) }

// Compile tries the arguments in turn.
func (e *Coalesce) Compile(c *Compiler) Evaluator {
	args := c.CompileAll(e.Args)
	return func(row Row) (any, error) {
		for _, arg := range args {
			if v, err := arg(row); v != nil || err != nil {
				return v, err
			}
		}
		return nil, nil
	}
}
