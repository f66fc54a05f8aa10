package expressions

import (
	"context"
	"time"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Row is one value for each column, held as package types describes, with nil for NULL.
type Row = types.Row

// Evaluator computes an expression for one row. It may keep state, as rand's does, so it serves one
// goroutine and one partition. It neither changes nor keeps the row.
type Evaluator func(row Row) (any, error)

// Evaluable is a node that can be computed from one row.
type Evaluable interface {
	Expression
	// Compile settles all that depends on types and constants, and returns the work left for each row.
	Compile(c *Compiler) Evaluator
}

// Env is what evaluation depends on besides the row.
type Env struct {
	// Context, if set, stops an evaluation that takes long for one row, as a wide window's does.
	Context context.Context
	// Zone is the session's time zone. Nil means the process's.
	Zone *time.Location
	// Partition is the index of the partition being read, which random functions add to their seed.
	Partition int
	// Intercept, if set, is offered each node first and returns nil to decline it. An interpreter
	// evaluates subqueries through it.
	Intercept func(c *Compiler, e Expression) Evaluator
}

// EnvOf returns the environment in which the rules of a run evaluate constants.
func EnvOf(run *rules.Run) Env { return Env{Context: run.Context(), Zone: conf.Of(run).TimeZone} }

func (env Env) interrupted() error {
	if env.Context == nil {
		return nil
	}
	return env.Context.Err()
}

// Compiler turns expressions over one list of input columns into Evaluators. It remembers its first
// failure, so that a node's Compile method need not check for one.
type Compiler struct {
	Env
	ordinals map[ExprID]int
	common   map[ExprID]*any
	current  Expression
	err      error
}

// NewCompiler returns a Compiler for rows that hold the input columns.
func NewCompiler(input []*AttributeReference, env Env) *Compiler {
	if env.Zone == nil {
		env.Zone = time.Local
	}
	return &Compiler{Env: env, ordinals: ordinalsOf(input)}
}

// Compile returns the Evaluator of e, which may be called only if Err is nil.
func (c *Compiler) Compile(e Expression) Evaluator {
	parent := c.current
	c.current = e
	defer func() { c.current = parent }()
	if c.Intercept != nil {
		if eval := c.Intercept(c, e); eval != nil {
			return eval
		}
	}
	switch e := e.(type) {
	case Evaluable:
		return e.Compile(c)
	case RuntimeReplaceable:
		return c.Compile(e.Replacement())
	}
	return c.Fail(sqlerr.Internal("%s cannot be evaluated on a row", Quoted(e)))
}

// CompileAll compiles each expression of a list.
func (c *Compiler) CompileAll(list []Expression) []Evaluator {
	return lists.Map(list, c.Compile)
}

// Fail records that compilation failed, and returns an Evaluator that fails likewise.
func (c *Compiler) Fail(err error) Evaluator {
	err = sqlerr.Locate(err, c.current)
	if c.err == nil {
		c.err = err
	}
	return func(Row) (any, error) { return nil, err }
}

// Err returns the first failure.
func (c *Compiler) Err() error { return c.err }

// Constant returns the value of a foldable argument, so that a function can prepare a pattern or a
// format once. It reports false if e is not foldable or fails: that failure belongs to the first row
// that reaches it.
func (c *Compiler) Constant(e Expression) (any, bool) {
	if !Foldable(e) {
		return nil, false
	}
	v, err := Eval(e, c.Env)
	return v, err == nil
}

// Compile returns the Evaluator of e over rows that hold the input columns.
func Compile(e Expression, input []*AttributeReference, env Env) (Evaluator, error) {
	c := NewCompiler(input, env)
	eval := c.Compile(e)
	return eval, c.Err()
}

// Eval computes an expression that reads no column.
func Eval(e Expression, env Env) (any, error) {
	if lit, ok := e.(*Literal); ok {
		return lit.Value, nil
	}
	eval, err := Compile(e, nil, env)
	if err != nil {
		return nil, err
	}
	return eval(nil)
}

// Fold computes an expression that reads no column, and returns the result as a literal.
func Fold(e Expression, env Env) (*Literal, error) {
	v, err := Eval(e, env)
	if err != nil {
		return nil, err
	}
	lit := NewLiteral(v, e.DataType())
	if lit.Type == types.Timestamp {
		lit.Zone = env.Zone
	}
	return lit, nil
}

// tryIntConstant returns the value of an INT argument, unless it is NULL or cannot be computed yet.
func tryIntConstant(e Expression) (int, bool) {
	value, _ := Eval(e, Env{}) // A failure shows again when the call itself is evaluated.
	n, ok := value.(int32)
	return int(n), ok
}

// intConstant is tryIntConstant with 0 for an argument that has no value.
func intConstant(e Expression) int {
	n, _ := tryIntConstant(e)
	return n
}

// EvalAll computes each evaluator on a row and returns the results as a new row.
func EvalAll(evals []Evaluator, row Row) (Row, error) {
	out := make(Row, len(evals))
	for i, eval := range evals {
		v, err := eval(row)
		if err != nil {
			return nil, err
		}
		out[i] = v
	}
	return out, nil
}

// Lift1 makes a Go function a strict SQL function: a NULL argument gives NULL without a call.
// A and R are the Go types of the values; R is any for a function that can itself return NULL.
func Lift1[A, R any](c *Compiler, a Expression, f func(A) R) Evaluator {
	return TryLift1(c, a, func(x A) (R, error) { return f(x), nil })
}

// Lift2 is Lift1 for two arguments.
func Lift2[A, B, R any](c *Compiler, a, b Expression, f func(A, B) R) Evaluator {
	return TryLift2(c, a, b, func(x A, y B) (R, error) { return f(x, y), nil })
}

// Lift3 is Lift1 for three arguments.
func Lift3[A, B, C, R any](c *Compiler, a, b, d Expression, f func(A, B, C) R) Evaluator {
	return TryLift3(c, a, b, d, func(x A, y B, z C) (R, error) { return f(x, y, z), nil })
}

// TryLift1 is Lift1 for a function that can fail. Its error takes the position of the node being compiled.
func TryLift1[A, R any](c *Compiler, a Expression, f func(A) (R, error)) Evaluator {
	node, first := c.current, c.Compile(a)
	return func(row Row) (any, error) {
		x, err := first(row)
		if x == nil || err != nil {
			return nil, err
		}
		result, err := f(x.(A))
		return located(result, err, node)
	}
}

// TryLift2 is TryLift1 for two arguments.
func TryLift2[A, B, R any](c *Compiler, a, b Expression, f func(A, B) (R, error)) Evaluator {
	node, first, second := c.current, c.Compile(a), c.Compile(b)
	return func(row Row) (any, error) {
		x, err := first(row)
		if x == nil || err != nil {
			return nil, err
		}
		y, err := second(row)
		if y == nil || err != nil {
			return nil, err
		}
		result, err := f(x.(A), y.(B))
		return located(result, err, node)
	}
}

// TryLift3 is TryLift1 for three arguments.
func TryLift3[A, B, C, R any](c *Compiler, a, b, d Expression, f func(A, B, C) (R, error)) Evaluator {
	return TryLiftN(c, []Expression{a, b, d}, func(v []any) (R, error) { return f(v[0].(A), v[1].(B), v[2].(C)) })
}

// TryLiftN is TryLift1 for any number of arguments. The function must not keep the slice.
func TryLiftN[R any](c *Compiler, args []Expression, f func(values []any) (R, error)) Evaluator {
	node, evals, values := c.current, c.CompileAll(args), make([]any, len(args))
	return func(row Row) (any, error) {
		for i, eval := range evals {
			v, err := eval(row)
			if v == nil || err != nil {
				return nil, err
			}
			values[i] = v
		}
		result, err := f(values)
		return located(result, err, node)
	}
}

func located(result any, err error, node Expression) (any, error) {
	if err != nil {
		return nil, sqlerr.Locate(err, node)
	}
	return result, nil
}

// BoundReference reads the value at a position of the input row.
type BoundReference struct {
	Node
	Ordinal    int
	Type       types.DataType
	IsNullable bool
}

// DataType is the column's type.
func (b *BoundReference) DataType() types.DataType { return b.Type }

// Nullable reports whether the column may hold NULL.
func (b *BoundReference) Nullable() bool { return b.IsNullable }

// Print writes input[0, int, true].
func (b *BoundReference) Print(p *Printer) {
	p.Printf("input[%v, %v, %v]", b.Ordinal, b.Type, b.IsNullable)
}

// Compile reads the column.
func (b *BoundReference) Compile(*Compiler) Evaluator { return column(b.Ordinal) }

func column(ordinal int) Evaluator {
	return func(row Row) (any, error) { return row[ordinal], nil }
}

// BindReferences replaces each attribute in a list by its position in the input. Compile does not need it.
func BindReferences(list []Expression, input []*AttributeReference) ([]Expression, error) {
	ordinals := ordinalsOf(input)
	bind := func(a *AttributeReference) (Expression, error) {
		i, ok := ordinals[a.ID]
		if !ok {
			return nil, missingColumn(a)
		}
		return &BoundReference{Ordinal: i, Type: a.Type, IsNullable: input[i].IsNullable}, nil
	}
	bound := make([]Expression, len(list))
	for i, e := range list {
		var err error
		if bound[i], err = treenode.TryTransformUp(e, bind); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func missingColumn(a *AttributeReference) error {
	return sqlerr.Internal("the input has no column %s", String(a))
}

// ordinalsOf gives the first position of each id.
func ordinalsOf(input []*AttributeReference) map[ExprID]int {
	if len(input) == 0 {
		return nil
	}
	ordinals := make(map[ExprID]int, len(input))
	for i := len(input) - 1; i >= 0; i-- {
		ordinals[input[i].ID] = i
	}
	return ordinals
}
