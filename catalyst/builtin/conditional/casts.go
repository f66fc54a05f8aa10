package conditional

import (
	"fmt"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

// casts are the functions that have the name of a type.
func casts() []*function.Definition {
	return []*function.Definition{
		castTo(types.Boolean, "'yes'", "true"),
		castTo(types.Byte, "'7'", "7"),
		castTo(types.Short, "'7'", "7"),
		castTo(types.Integer, "7.9", "7"),
		castTo(types.Long, "'7'", "7"),
		castTo(types.Float, "7", "7.0"),
		castTo(types.Double, "7", "7.0"),
		castTo(types.UserDefaultDecimal, "7.9", "8"),
		castTo(types.String, "7", "7"),
		castTo(types.Binary, "'abc'", "abc"),
		castTo(types.Date, "'2024-2-9'", "2024-02-09"),
		castTo(types.Timestamp, "'2024-2-9'", "2024-02-09 00:00:00"),
	}
}

func castTo(t types.DataType, example, result string) *function.Definition {
	name, _, _ := strings.Cut(t.String(), "(")
	return &function.Definition{
		Name: name, Signature: fmt.Sprint("(value any) ", t),
		Doc:      "Casts a value to " + t.SQL() + ".",
		Examples: [][2]string{{name + "(" + example + ")", result}},
		Build:    function.Node1(func(value expression) expression { return expressions.NewCast(value, t) }),
	}
}
