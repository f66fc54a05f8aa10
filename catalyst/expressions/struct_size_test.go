package expressions_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

func TestATypeCannotDoubleWithoutEnd(t *testing.T) {
	column, levels := expressions.NewAttribute("s", types.Integer, true), 0
	for ; levels < 64 && expressions.Resolved(expressions.NewStruct(column, column)); levels++ {
		column = column.WithType(expressions.NewStruct(column, column).DataType())
	}
	assert.Equal(t, 15, levels)
}
