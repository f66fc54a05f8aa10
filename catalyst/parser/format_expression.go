package parser

import (
	"math"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/builtin/numbers"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// binding is how tightly an expression holds together. An operand that binds less tightly than its
// place demands gets parentheses.
type binding uint8

const (
	anyBinding binding = iota
	orBinding
	andBinding
	notBinding
	testBinding
	comparisonBinding
	bitwiseOrBinding
	bitwiseXorBinding
	bitwiseAndBinding
	shiftBinding
	sumBinding
	productBinding
	signBinding
	primaryBinding
)

func (f *formatter) expression(e expression, demanded binding) {
	own, write := f.syntaxOf(e)
	f.writeIf(own < demanded, "(")
	write()
	f.writeIf(own < demanded, ")")
}

// syntaxOf returns how tightly an expression binds, and a function that writes it.
func (f *formatter) syntaxOf(e expression) (binding, func()) {
	infix := func(own binding, left expression, operator string, right expression) (binding, func()) {
		return own, func() {
			f.expression(left, own)
			f.write(" ", operator, " ")
			f.expression(right, own+1)
		}
	}
	prefix := func(own binding, operator string, operand expression, demanded binding) (binding, func()) {
		return own, func() {
			f.write(operator)
			f.expression(operand, demanded)
		}
	}
	if value, write := f.test(e); value != nil {
		return testBinding, func() {
			f.expression(value, comparisonBinding)
			write()
		}
	}
	switch e := e.(type) {
	case *expressions.Lambda:
		return anyBinding, func() { f.lambda(e) }
	case *expressions.Or:
		return orBinding, func() { logicalRun(f, e, " OR ", andBinding) }
	case *expressions.And:
		return andBinding, func() { logicalRun(f, e, " AND ", notBinding) }
	case *expressions.Not:
		if equal, ok := e.Child.(*expressions.EqualTo); ok {
			return infix(comparisonBinding, equal.Left, "<>", equal.Right)
		}
		return prefix(notBinding, "NOT ", e.Child, notBinding)
	case *plans.Exists:
		return notBinding, func() { f.write("EXISTS (", e.Plan, ")") }
	case expressions.BinaryOperator:
		left, right := e.Operands()
		return infix(bindingOf(e.Symbol()), left, e.Symbol(), right)
	case function.Call:
		if symbol, args := expressions.PrettyName(e), e.Arguments(); shifts[symbol] != nil {
			return infix(shiftBinding, args[0], symbol, args[1])
		} else if numbers.BitwiseNot.Calls(e) {
			return prefix(signBinding, "~", args[0], primaryBinding)
		}
	case *expressions.Concat:
		if operands := treenode.Children[expression](e); len(operands) == 2 {
			return infix(sumBinding, operands[0], "||", operands[1])
		}
	case *expressions.UnaryPositive:
		return prefix(signBinding, "+", e.Child, primaryBinding)
	case *expressions.UnaryMinus:
		// Next to a number the minus would become its sign, and next to another minus a comment.
		if _, literal := e.Child.(*expressions.Literal); literal {
			return signBinding, func() { f.write("-(", e.Child, ")") }
		}
		return prefix(signBinding, "-", e.Child, primaryBinding)
	}
	return primaryBinding, func() { f.primary(e) }
}

// bindingOf counts on the bindings of the infix operators being in the order of their precedences.
func bindingOf(symbol string) binding {
	return comparisonBinding + binding(precedenceOf(&token{key: strings.ToUpper(symbol)})-comparative)
}

// logicalRun writes a AND b AND c if that parses to the same tree, which is if the tree is balanced.
func logicalRun[Op expressions.BinaryOperator](f *formatter, root Op, operator string, demanded binding) {
	operands, balanced := balancedOperands[Op](nil, root)
	if !balanced {
		operands = treenode.Children[expression](root)
	}
	separated(f, operands, operator, func(e expression) { f.expression(e, demanded) })
}

func balancedOperands[Op expressions.BinaryOperator](operands []expression, e expression) (_ []expression, balanced bool) {
	operator, ok := e.(Op)
	if !ok {
		return append(operands, e), true
	}
	left, right := operator.Operands()
	start := len(operands)
	if operands, balanced = balancedOperands[Op](operands, left); !balanced {
		return nil, false
	}
	onLeft := len(operands) - start
	operands, balanced = balancedOperands[Op](operands, right)
	return operands, balanced && onLeft == (len(operands)-start+1)/2
}

// test takes apart a predicate that follows its value, such as IS NULL. The value is nil for others.
func (f *formatter) test(e expression) (value expression, writeRest func()) {
	rest := func(parts ...any) func() { return func() { f.write(parts...) } }
	switch e := e.(type) {
	case *expressions.IsNull:
		return e.Child, rest(" IS NULL")
	case *expressions.IsNotNull:
		return e.Child, rest(" IS NOT NULL")
	case *expressions.UnresolvedIsUnknown:
		return e.Child, rest(either(e.Negated, " IS NOT UNKNOWN", " IS UNKNOWN"))
	case *expressions.In:
		return e.Value, rest(" IN (", e.List, ")")
	case *plans.InSubquery:
		if value = e.Values[0]; len(e.Values) > 1 {
			value = &expressions.CreateNamedStruct{Values: e.Values}
		}
		return value, rest(" IN (", e.Query.Plan, ")")
	case *expressions.UnresolvedFunction:
		if isPlainCall(e, "between", 3) {
			return e.Args[0], func() {
				f.write(" BETWEEN ")
				separated(f, e.Args[1:], " AND ", func(bound expression) { f.expression(bound, comparisonBinding) })
			}
		}
	}
	return f.patternTest(e)
}

func isPlainCall(call *expressions.UnresolvedFunction, function string, args int) bool {
	return len(call.NameParts) == 1 && call.NameParts[0] == function && len(call.Args) == args &&
		!call.Distinct && call.Filter == nil && !call.IgnoreNulls
}

func (f *formatter) primary(e expression) {
	switch e := e.(type) {
	case *expressions.Literal:
		f.literal(e)
	case *expressions.UnresolvedAttribute:
		f.write(fullName(e.NameParts))
	case *expressions.LambdaVariable:
		f.write(fullName(e.NameParts))
	case *expressions.UnresolvedStar:
		f.star(e)
	case *plans.PipeExpression:
		f.write(e.Child)
	case *plans.UnresolvedPipeAggregateOrdinal:
		f.literal(expressions.Lit(e.Ordinal))
	case *expressions.UnresolvedOrdinal:
		f.literal(expressions.Lit(e.Ordinal))
	case *expressions.UnresolvedAlias:
		f.write(e.Child)
	case *expressions.Alias:
		f.write(e.Child, " AS ", name(e.Name))
	case *expressions.MultiAlias:
		f.write(e.Child, " AS ", nameList(e.Names))
	case *function.NamedArgument:
		f.write(name(e.Name), " => ", e.Value)
	case *expressions.SortOrder:
		f.write(e.Child, either(e.Descending, " DESC", ""))
		f.writeIf(e.NullsFirst == e.Descending, either(e.NullsFirst, " NULLS FIRST", " NULLS LAST"))
	case *expressions.Cast:
		f.write(either(e.Try, "TRY_CAST(", "CAST("), e.Child, " AS ", e.To.SQL(), ")")
	case *expressions.CreateNamedStruct:
		f.write(either(e.PrettyName() == "struct", "struct(", "("), e.Values, ")")
	case *expressions.UnresolvedExtractValue:
		f.extraction(e)
	case *plans.ScalarSubquery:
		f.write("(", e.Plan, ")")
	case *expressions.CaseWhen:
		f.write("CASE")
		for _, branch := range e.Branches {
			f.write(" WHEN ", branch.When, " THEN ", branch.Then)
		}
		f.writeIf(e.Else != nil, " ELSE ", e.Else)
		f.write(" END")
	case *expressions.GroupingAnalytics:
		f.groupingAnalytics(e)
	case *expressions.UnresolvedWindowExpression:
		f.write(e.Child, " OVER ", name(e.Name))
	case *expressions.WindowExpression:
		f.write(e.Function, " OVER ", e.Spec)
	case *expressions.WindowSpecDefinition:
		f.windowSpec(e)
	default:
		f.call(e)
	}
}

func (f *formatter) literal(l *expressions.Literal) {
	switch {
	case l.Value == nil:
		f.write(expressions.SQL(l))
	case l.Type == types.String:
		f.write(text(l.Value.(string)))
	case l.Type == types.Float && math.Abs(types.Float64(l.Value)) < math.MaxFloat32:
		f.write(types.Format(l.Value, l.Type, nil), "F")
	case l.Type == types.CalendarInterval:
		f.write("CAST('", types.Format(l.Value, l.Type, nil), "' AS INTERVAL)")
	case l.Type == types.Timestamp:
		// With its zone, the literal is the same instant in every session.
		f.write("TIMESTAMP '", types.Format(l.Value, l.Type, time.UTC), "Z'")
	case types.IsDecimal(l.Type):
		d := l.Value.(types.Decimal)
		f.write(d.String(), either(d.Scale() == 0, "BD", ""))
	default:
		f.write(expressions.SQL(l))
	}
}

func (f *formatter) call(e expression) {
	switch e := e.(type) {
	case *expressions.UnresolvedFunction:
		f.unresolvedCall(e)
	case *expressions.AggregateExpression:
		f.pick(e.Function)
	case function.Call:
		f.keywordCall(e)
	default:
		f.fail(noSQLFor(e))
	}
}

func (f *formatter) pick(e expression) {
	call, ok := e.(function.Call)
	if !ok || picks[strings.ToUpper(call.Definition().Name)] != call.Definition() {
		f.fail(noSQLFor(e))
		return
	}
	args := call.Arguments()
	f.write(call.Definition().Name, "(", args[0], either(expressions.IsTrue(args[1]), " IGNORE NULLS)", ")"))
}

func (f *formatter) unresolvedCall(call *expressions.UnresolvedFunction) {
	f.write(fullName(call.NameParts), "(", either(call.Distinct, "DISTINCT ", ""))
	args := call.Args
	if isPlainCall(call, "timestampadd", 3) || isPlainCall(call, "timestampdiff", 3) {
		if unit, ok := args[0].(*expressions.Literal); ok && unit.Type == types.String && unit.Value != nil {
			f.write(name(unit.Value.(string)), ", ")
			args = args[1:]
		}
	}
	f.write(args, ")")
	f.writeIf(len(call.WithinGroup) > 0, " WITHIN GROUP (ORDER BY ", expressions.List(call.WithinGroup), ")")
	f.writeIf(call.Filter != nil, " FILTER (WHERE ", call.Filter, ")")
	f.writeIf(call.IgnoreNulls, " IGNORE NULLS")
}

var groupingKeywords = map[expressions.GroupingKind]string{
	expressions.Rollup: "ROLLUP (", expressions.Cube: "CUBE (", expressions.GroupingSets: "GROUPING SETS (",
}

func (f *formatter) groupingAnalytics(g *expressions.GroupingAnalytics) {
	inSets := 0
	for _, set := range g.Sets {
		inSets += len(set)
	}
	// The keys of GROUP BY a, b GROUPING SETS (...) are the arguments that no set has.
	f.writeIf(inSets < len(g.Args), g.Args[min(inSets, len(g.Args)):], " ")
	f.write(groupingKeywords[g.Kind])
	separated(f, g.Sets, ", ", func(set []int) {
		f.write("(")
		separated(f, set, ", ", func(i int) { f.write(g.Args[i]) })
		f.write(")")
	})
	f.write(")")
}

func (f *formatter) windowSpec(spec *expressions.WindowSpecDefinition) {
	var clauses [][]any
	if len(spec.PartitionBy) > 0 {
		clauses = append(clauses, []any{"PARTITION BY ", spec.PartitionBy})
	}
	if len(spec.OrderBy) > 0 {
		clauses = append(clauses, []any{"ORDER BY ", expressions.List(spec.OrderBy)})
	}
	f.write("(")
	separated(f, clauses, " ", func(clause []any) { f.write(clause...) })
	if frame := spec.Frame; frame != nil {
		f.writeIf(len(clauses) > 0, " ")
		f.write(either(frame.Type == expressions.RowFrame, "ROWS", "RANGE"), " BETWEEN ")
		separated(f, []expression{frame.Lower, frame.Upper}, " AND ", f.frameBound)
	}
	f.write(")")
}

func (f *formatter) frameBound(bound expression) {
	switch bound := bound.(type) {
	case *expressions.UnboundedPreceding:
		f.write("UNBOUNDED PRECEDING")
	case *expressions.UnboundedFollowing:
		f.write("UNBOUNDED FOLLOWING")
	case *expressions.CurrentRow:
		f.write("CURRENT ROW")
	case *expressions.UnaryMinus:
		f.expression(bound.Child, comparisonBinding)
		f.write(" PRECEDING")
	default:
		f.expression(bound, comparisonBinding)
		f.write(" FOLLOWING")
	}
}
