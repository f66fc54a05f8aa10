package function

import (
	"slices"
	"strconv"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// Lambda is the value that an Eval gets for a parameter such as f (T) -> R.
type Lambda = func(arguments ...any) (any, error)

// HigherOrder is a call of a function that takes a lambda.
type HigherOrder interface {
	Call
	// Bind returns the call with the parameters of its lambdas typed by its other arguments. An expression
	// that stands in place of a lambda becomes the body of one.
	Bind() (expressions.Expression, error)
}

type higherOrderCall struct{ scalarCall }

func (c *higherOrderCall) DataType() types.DataType { return typeOf(c) }
func (*higherOrderCall) IsInterpreted() bool        { return true }

func (c *higherOrderCall) CheckInputs() *expressions.Mismatch {
	for i, arg := range c.Args {
		if c.Function.signature.param(i).lambda != nil && !match.Is[*expressions.Lambda](arg) {
			return expressions.Mismatchf("UNEXPECTED_INPUT_TYPE", "argument %d must be a lambda", i+1)
		}
	}
	return c.scalarCall.CheckInputs()
}

func (c *higherOrderCall) Bind() (_ expression, err error) {
	s, call := &c.Function.signature, treenode.Copy(c)
	bound := s.bind(c.Args)
	call.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		switch param := s.param(i); {
		case param.lambda != nil:
			call.Args[i], err = param.lambda.bind(arg, bound)
		case match.Is[*expressions.Lambda](arg):
			err = sqlerr.At(arg, "INVALID_LAMBDA_FUNCTION_CALL.PARAMETER_DOES_NOT_ACCEPT_LAMBDA_FUNCTION",
				"argument %d of %s cannot be a lambda", i+1, c.PrettyName())
		case !param.pattern.expected.Accepts(arg.DataType()):
			err = sqlerr.At(arg, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
				"argument %d of %s must be %s, not %s", i+1, c.PrettyName(), param.pattern.expected, arg.DataType())
		}
		if err != nil {
			return nil, err
		}
	}
	if slices.Equal(call.Args, c.Args) {
		return c, nil
	}
	return call, nil
}

// lambdaPattern is the part of a signature before an arrow.
type lambdaPattern struct {
	takes []pattern
	least int
}

func (s *signature) takesLambda() bool {
	return slices.ContainsFunc(s.params, func(p parameter) bool { return p.lambda != nil })
}

func (l *lambdaPattern) bind(arg expression, bound bindings) (expression, error) {
	written, ok := arg.(*expressions.Lambda)
	lambda := &expressions.Lambda{Body: arg, Hidden: true, Parameters: make([]*expressions.LambdaVariable, l.least)}
	if ok {
		if written.IsBound() {
			return arg, nil
		}
		if n := len(written.Parameters); n < l.least || n > len(l.takes) {
			return nil, sqlerr.At(arg, "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "the lambda has %d parameters, and should have %d", n, l.least)
		}
		lambda = treenode.Copy(written)
		lambda.Parameters = slices.Clone(written.Parameters)
	}
	for i, parameter := range lambda.Parameters {
		name := "col" + strconv.Itoa(i)
		if ok {
			name = parameter.ColumnName()
		}
		lambda.Parameters[i] = expressions.NewLambdaVariable(name, l.takes[i].values(bound))
	}
	return lambda, nil
}

// lambda parses (T, int?) ->, if that comes next.
func (p *signatureParser) lambda() *lambdaPattern {
	if !p.accept("(") {
		return nil
	}
	var l lambdaPattern
	for more := true; more; more = p.accept(",") {
		if l.takes = append(l.takes, p.pattern()); !p.accept("?") {
			l.least = len(l.takes)
		}
	}
	p.expect(")")
	p.expect("-")
	p.expect(">")
	return &l
}
