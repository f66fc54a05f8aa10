package optimizer

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
)

// Each comparison, in both directions, is tried with bounds at, between and beyond a column's values.
func TestUnwrapCastKeepsEveryAnswer(t *testing.T) {
	bounds := []float64{math.Inf(-1), -1e300, -128.5, -128, -127.5, -0.5, 0, 0.1, 0.5, 1, 126.5, 127, 127.5, 1e300, math.Inf(1), math.NaN()}
	for columnType, values := range map[types.DataType][]any{
		types.Boolean: {nil, false, true},
		types.Byte:    {nil, int8(-128), int8(-127), int8(-1), int8(0), int8(1), int8(126), int8(127)},
		types.Float:   {nil, float32(math.Inf(-1)), float32(0), float32(0.1), float32(math.MaxFloat32), float32(math.Inf(1)), float32(math.NaN())},
	} {
		input := []*attribute{expressions.NewAttribute("x", columnType, true)}
		answers := func(e expression) []any {
			eval, err := expressions.Compile(e, input, expressions.Env{})
			require.NoError(t, err)
			return lists.Map(values, func(v any) any {
				answer, err := eval(types.Row{v})
				require.NoError(t, err)
				return answer
			})
		}
		for _, bound := range bounds {
			cast, literal := expressions.NewCast(input[0], types.Double), expressions.Lit(bound)
			tests := []expression{expressions.NewIn(cast, literal, expressions.Null(types.Double))}
			for _, c := range []expressions.BinaryComparison{
				expressions.NewEqualTo(cast, literal), expressions.NewEqualNullSafe(cast, literal),
				expressions.NewLessThan(cast, literal), expressions.NewLessThanOrEqual(cast, literal),
				expressions.NewGreaterThan(cast, literal), expressions.NewGreaterThanOrEqual(cast, literal),
			} {
				tests = append(tests, c, c.Mirrored())
			}
			for _, test := range tests {
				plan, err := UnwrapCastInBinaryComparison.Apply(nil, &plans.Filter{Condition: test, Child: &plans.LocalRelation{Attributes: input}})
				require.NoError(t, err)
				unwrapped := plan.(*plans.Filter).Condition
				require.False(t, expressions.Holds[*expressions.Cast](unwrapped), expressions.String(test))
				require.Equal(t, answers(test), answers(unwrapped), "%s became %s", expressions.String(test), expressions.String(unwrapped))
			}
		}
	}
}
