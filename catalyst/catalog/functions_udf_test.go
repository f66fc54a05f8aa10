package catalog_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func ExampleFunctionRegistry_RegisterFunc() {
	functions := catalog.NewFunctionRegistry()
	if err := functions.RegisterFunc("repeated", strings.Repeat); err != nil {
		panic(err)
	}
	call := expressions.NewUnresolvedFunction("repeated", expressions.Lit("ab"), expressions.Lit(int64(3)))
	node, _ := functions.Resolve(call, expressions.Env{})
	value, _ := expressions.Eval(node, expressions.Env{})
	fmt.Println(expressions.String(node), "=", value)
	// Output: repeated(ab, 3) = ababab
}

func TestRegisterFunc(t *testing.T) {
	type celsius float64
	r := catalog.NewFunctionRegistry()
	for name, fn := range map[string]any{
		"atoi":    strconv.Atoi,
		"clone":   slices.Clone[[]byte],
		"Upper":   func(string) string { return "mine" },
		"warmer":  func(c celsius) celsius { return c + 1 },
		"missing": func(s *string) bool { return s == nil },
		"nothing": func() *int32 { return nil },
		"joined":  func(separator string, parts ...string) string { return strings.Join(parts, separator) },
		"later":   time.Time.Add,
		"negated": types.Decimal.Neg,
		"broken":  func() bool { panic("oops") },
	} {
		require.NoError(t, r.RegisterFunc(name, fn))
	}
	for sql, want := range map[string]string{
		"atoi('42')":                          "42",
		"atoi('x')":                           "[FAILED_EXECUTE_UDF]",
		"hex(clone(X'FF00'))":                 "FF00",
		"atoi(string(NULL))":                  "NULL",
		"atoi()":                              "[WRONG_NUM_ARGS.WITHOUT_SUGGESTION]",
		"atoi(DATE '2024-01-01')":             "[DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE]",
		"UPPER('a')":                          "mine",
		"warmer(1.5D)":                        "2.5",
		"missing(string(NULL))":               "true",
		"missing('a')":                        "false",
		"nothing()":                           "NULL",
		"joined('-')":                         "",
		"joined('-', 'a', 'b')":               "a-b",
		"negated(CAST(1 AS DECIMAL(38, 18)))": "-1.000000000000000000",
		"broken()":                            "[FAILED_EXECUTE_UDF]",
		"later(TIMESTAMP '2024-01-01', INTERVAL '1 01:00:00' DAY TO SECOND)": "2024-01-02 01:00:00",
	} {
		assert.Equal(t, want, outcome(r, sql, time.UTC), sql)
	}
	assert.Equal(t, "A", outcome(catalog.NewFunctionRegistry(), "upper('a')", time.UTC), "registries are independent")
}

func TestUDFErrorKeepsItsCause(t *testing.T) {
	cause, r := errors.New("no luck"), catalog.NewFunctionRegistry()
	require.NoError(t, r.RegisterFunc("fails", func() (bool, error) { return false, cause }))
	call, err := resolveCalls(r, "fails()", expressions.Env{})
	require.NoError(t, err)
	_, err = expressions.Eval(call, expressions.Env{})
	assert.ErrorIs(t, err, cause)
}

func TestUDFCallsAreEqualOnlyIfDeterministic(t *testing.T) {
	r := catalog.NewFunctionRegistry()
	require.NoError(t, r.RegisterFunc("f", strings.ToUpper))
	require.NoError(t, r.RegisterFunc("g", strings.ToLower))
	require.NoError(t, r.RegisterFunc("h", strings.ToUpper, catalog.Nondeterministic()))
	equal := func(a, b string) bool {
		x, err := resolveCalls(r, a, expressions.Env{})
		require.NoError(t, err)
		y, err := resolveCalls(r, b, expressions.Env{})
		require.NoError(t, err)
		return expressions.SemanticEquals(x, y)
	}
	assert.True(t, equal("f('a')", "F('a')"))
	assert.False(t, equal("f('a')", "g('a')"))
	assert.False(t, equal("h('a')", "h('a')"))
}

func TestRegisterRefuses(t *testing.T) {
	r := catalog.NewFunctionRegistry()
	for why, err := range map[string]error{
		"nil":                r.RegisterFunc("f", nil),
		"not a func":         r.RegisterFunc("f", 42),
		"no result":          r.RegisterFunc("f", func() {}),
		"two values":         r.RegisterFunc("f", strings.CutPrefix),
		"no SQL type":        r.RegisterFunc("f", strings.Fields),
		"no name":            r.RegisterFunc("", strings.ToUpper),
		"no Build":           r.Register(catalog.Function{Name: "f"}),
		"an empty Aggregate": catalog.RegisterAggregate(r, "f", catalog.Aggregate[int, int, int]{}),
	} {
		assert.Equal(t, "INVALID_UDF_IMPLEMENTATION", sqlerr.ClassOf(err), why)
	}
	assert.NotContains(t, r.Names(), "f")
}

func TestRegisterAggregate(t *testing.T) {
	r := catalog.NewFunctionRegistry()
	require.NoError(t, catalog.RegisterAggregate(r, "middle", catalog.Aggregate[int, []int, int]{
		Reduce: func(seen []int, n int) []int { return append(seen, n) },
		Merge:  func(seen, later []int) []int { return append(seen, later...) },
		Finish: func(seen []int) int { return slices.Sorted(slices.Values(seen))[len(seen)/2] },
	}))
	column := expressions.NewAttribute("n", types.Long, true)
	call, err := r.Resolve(expressions.NewUnresolvedFunction("middle", column), expressions.Env{})
	require.NoError(t, err)
	aggregator := call.(expressions.AggregateFunction).Aggregator(
		expressions.NewCompiler([]*expressions.AttributeReference{column}, expressions.Env{}))
	bufferOf := func(values ...any) expressions.Row {
		buffer := make(expressions.Row, 1)
		aggregator.Init(buffer)
		for _, v := range values {
			require.NoError(t, aggregator.Update(buffer, expressions.Row{v}))
		}
		return buffer
	}

	total := bufferOf(int64(9), nil)
	require.NoError(t, aggregator.Merge(total, bufferOf()))
	require.NoError(t, aggregator.Merge(total, bufferOf(int64(1), int64(5))))
	got, err := aggregator.Result(total)
	require.NoError(t, err)
	assert.Equal(t, int64(5), got)

	_, err = aggregator.Result(bufferOf())
	assert.Equal(t, "FAILED_EXECUTE_UDF", sqlerr.ClassOf(err), "Finish panics on no rows")
}
