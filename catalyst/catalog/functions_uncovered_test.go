package catalog

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoUncoveredFunctionIsBuiltIn(t *testing.T) {
	for name := range strings.FieldsSeq(uncoveredFunctions + timeFunctions) {
		assert.Nil(t, builtins()[name], "remove %s from the list", name)
	}
}
