package interpreter_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

func TestASlidingSumOverflowsAsIfEachFrameWereAddedInOrder(t *testing.T) {
	const years = "INTERVAL '100000000' YEAR"
	for _, test := range []struct{ function, values, class string }{
		{"sum", "(1, 0), (2, 0), (3, -5), (4, 9223372036854775807), (5, 3)", ""},
		{"sum", "(1, 0), (2, -5), (3, 9223372036854775807), (4, 3), (5, -9)", "ARITHMETIC_OVERFLOW"},
		{"avg", fmt.Sprintf("(1, NULL), (2, NULL), (3, -%[1]s), (4, %[1]s), (5, %[1]s)", years), ""},
	} {
		sql := fmt.Sprintf("SELECT %s(v) OVER (ORDER BY i ROWS 2 PRECEDING) FROM VALUES %s t(i, v)", test.function, test.values)
		if _, err := query(t.Context(), t, catalyst.NewSession(), sql); test.class == "" {
			assert.NoError(t, err, sql)
		} else {
			assert.Equal(t, test.class, sqlerr.ClassOf(err), sql)
		}
	}
}
