package function_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

var nothing = function.Lenient(func(*expressions.Env, []any) (any, error) { return nil, nil })

// analyzed returns the select list of a query that calls f, or its error's class.
func analyzed(t *testing.T, d *function.Definition, call string) (expressions.Expression, string) {
	t.Helper()
	session := catalyst.NewSession()
	require.NoError(t, session.Functions().Define(d))
	query, err := session.SQL(t.Context(), "SELECT "+call+" AS x")
	if err != nil {
		return nil, sqlerr.ClassOf(err)
	}
	plan, err := query.Analyzed()
	if err != nil {
		return nil, sqlerr.ClassOf(err)
	}
	return plans.Expressions(plan)[0].(*expressions.Alias).Child, ""
}

func TestSignatureGivesCastsAndResult(t *testing.T) {
	for _, c := range []struct{ signature, call, want, result string }{
		{"(x double) int", "f(1)", "f(cast(1 as double))", "int"},
		{"(x int, pad string = ' ', n int = -1) decimal(8,6)", "f(1, 'a')", "f(1, a, -1)", "decimal(8,6)"},
		{"(x int, y int?) day_time", "f(1)", "f(1)", "interval day to second"},
		{"(first T, rest T...) T", "f(1, 2L, NULL)", "f(cast(1 as bigint), 2, cast(null as bigint))", "bigint"},
		{"(s S:string|binary) S", "f(X'41')", "f(0x41)", "binary"},
		{"(s S:string|binary) S", "f(1)", "f(cast(1 as string))", "string"},
		{"(list array<T>, item T) array<T>", "f(array(1), 2L)", "f(cast(array(1) as array<bigint>), 2)", "array<bigint>"},
		{"(m map<K,V>) map<V,K>", "f(map(1, 'a'))", "f(map(1, a))", "map<string,int>"},
	} {
		e, class := analyzed(t, &function.Definition{Name: "f", Signature: c.signature, Eval: nothing}, c.call)
		require.Empty(t, class, c)
		assert.Equal(t, c.want, expressions.String(e), c.signature)
		assert.Equal(t, c.result, e.DataType().String(), c.signature)
	}
}

func TestCallThatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		signature   string
		traits      function.Traits
		call, class string
	}{
		{"(x int) int", 0, "f()", "WRONG_NUM_ARGS.WITHOUT_SUGGESTION"},
		{"(x int) int", 0, "f(true)", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"(x int) int", function.ExactTypes, "f('1')", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"(x const double) int", 0, "f(rand())", "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT"},
		{"(a T, b T) T", 0, "f(1, true)", "DATATYPE_MISMATCH.DATA_DIFF_TYPES"},
		{"(n N, g (N, int!?) -> R) R", 0, "f(1, x -> x)", ""},
		{"(n N, g (N, int!?) -> R) R", 0, "f(1, (x, i) -> x + i)", ""},
		{"(n N, g (N, int!?) -> R) R", 0, "f(1, (x, i, j) -> x)", "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH"},
		{"(n N, g (N) -> N) N", 0, "f(1, x -> x > 0)", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"(n N, g (N) -> N) N", 0, "f(x -> x, 1)", "INVALID_LAMBDA_FUNCTION_CALL.PARAMETER_DOES_NOT_ACCEPT_LAMBDA_FUNCTION"},
		{"(x int) int", 0, "f(x => 1)", "NAMED_PARAMETERS_NOT_SUPPORTED"},
		{"(x int, y int) int", function.NamedArguments, "f(y => 1, X => 2)", ""},
		{"(x int, y int) int", function.NamedArguments, "f(y => 1)", "REQUIRED_PARAMETER_NOT_FOUND"},
		{"(x int, y int) int", function.NamedArguments, "f(y => 1, 2)", "UNEXPECTED_POSITIONAL_ARGUMENT"},
		{"(x int, y int) int", function.NamedArguments, "f(1, z => 2)", "UNRECOGNIZED_PARAMETER_NAME"},
		{"(x int, y int) int", function.NamedArguments, "f(1, x => 2)", "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED"},
		{"(x int, y int) int", function.NamedArguments, "f(x => 1, x => 2)", "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE"},
	} {
		_, class := analyzed(t, &function.Definition{Name: "f", Signature: c.signature, Traits: c.traits, Eval: nothing}, c.call)
		assert.Equal(t, c.class, class, "%s as %s", c.signature, c.call)
	}
}

func TestNullsSayWhatTheOptimizerMayAssume(t *testing.T) {
	for nulls, want := range map[function.Nulls][3]bool{
		// Nullable for a constant, nullable for NULL, and NULL for NULL.
		function.MaybeNull:    {true, true, false},
		function.NeverNull:    {false, false, false},
		function.Strict:       {false, true, true},
		function.StrictOrNull: {true, true, true},
		function.NullFromArgs: {false, true, false},
	} {
		d := &function.Definition{Name: "f", Signature: "(x int) int", Nulls: nulls, Eval: nothing}
		ofConstant, _ := analyzed(t, d, "f(1)")
		ofNull, _ := analyzed(t, d, "f(NULL)")
		assert.Equal(t, want, [3]bool{expressions.Nullable(ofConstant), expressions.Nullable(ofNull), expressions.NullIntolerant(ofNull)}, nulls)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for signature, want := range map[string]string{
		"":                        `needs (, not ""`,
		"(x integer) int":         `needs a type, not "integer"`,
		"(x int)":                 `needs a type, not ""`,
		"(x int y int) int":       `needs ,, not "y"`,
		"(x int?, y int) int":     "only optional parameters after an optional one",
		"(x int..., y int?) int":  "nothing after the parameter that repeats",
		"(x int) T":               "a result whose variables the parameters bind",
		"(x int = many) int":      `needs a number, not "many"`,
		"(x array<int) int extra": `needs >, not ")"`,
	} {
		err := (&function.Definition{Name: "f", Signature: signature, Eval: nothing}).Validate()
		require.ErrorContains(t, err, want, signature)
	}
	assert.ErrorContains(t, (&function.Definition{Name: "f", Signature: "() int"}).Validate(), "it needs an Eval")
}
