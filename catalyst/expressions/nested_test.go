package expressions_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func lambdaOf(name string, body func(x expressions.Expression) expressions.Expression) *expressions.Lambda {
	x := expressions.NewLambdaVariable(name, types.StructField{Type: types.Integer})
	return &expressions.Lambda{Body: body(x), Parameters: []*expressions.LambdaVariable{x}}
}

func TestLambdaOwnsItsParameters(t *testing.T) {
	rate := expressions.NewAttribute("rate", types.Integer, false)
	scaled := func(x expressions.Expression) expressions.Expression { return expressions.NewMultiply(x, rate) }
	lambda := lambdaOf("x", scaled)
	assert.Equal(t, []*expressions.AttributeReference{rate}, expressions.References(lambda).Slice())
	assert.Equal(t, 2, expressions.References(lambda.Body).Len(), "outside the lambda, its parameter is missing")
	assert.True(t, expressions.SemanticEquals(lambda, lambdaOf("y", scaled)))

	eval, err := expressions.Compile(lambda, []*expressions.AttributeReference{rate}, expressions.Env{})
	require.NoError(t, err)
	call, err := eval(expressions.Row{int32(3)})
	require.NoError(t, err)
	result, err := call.(func(...any) (any, error))(int32(5), "unused")
	require.NoError(t, err)
	assert.Equal(t, int32(15), result)
}

func TestNestedLambdasKeepTheirParametersApart(t *testing.T) {
	picking := func(pick int) *expressions.Lambda {
		return lambdaOf("x", func(outer expressions.Expression) expressions.Expression {
			return lambdaOf("x", func(inner expressions.Expression) expressions.Expression {
				return []expressions.Expression{outer, inner}[pick]
			})
		})
	}
	assert.True(t, expressions.SemanticEquals(picking(0), picking(0)))
	assert.False(t, expressions.SemanticEquals(picking(0), picking(1)))
}

func TestPositionOutsideAnArray(t *testing.T) {
	// Spark reads the first element for the last of these, whose low 32 bits are 0.
	for _, position := range []int64{-1, 1, 1 << 32} {
		get := &expressions.GetItem{Child: expressions.NewArray(expressions.Lit(7)), Key: expressions.Lit(position)}
		_, err := expressions.Eval(get, expressions.Env{})
		assert.Equal(t, "INVALID_ARRAY_INDEX", sqlerr.ClassOf(err), position)

		value, err := expressions.Eval(&expressions.GetItem{Child: get.Child, Key: get.Key, Lenient: true}, expressions.Env{})
		require.NoError(t, err)
		assert.Nil(t, value)
	}
}
