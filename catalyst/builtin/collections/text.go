package collections

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/javaregex"
	"github.com/treekit/treekit/catalyst/internal/memo"
	"github.com/treekit/treekit/catalyst/types"
)

var stringToMap = &function.Definition{
	Name: "str_to_map", Signature: "(s string, between_entries string = ',', after_key string = ':') map<string,string>",
	Nulls: function.Strict, Traits: function.ExactTypes,
	Doc:      "The map that a string lists. The separators are regular expressions. An entry that is only a key has the value NULL.",
	Examples: [][2]string{{"str_to_map('fig=3; plum', '; *', '=')", `{"fig":"3","plum":null}`}},
	Eval: checkingKeys(func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		compileOuter, compileInner := memo.Last(javaregex.Compiler(c.Context)), memo.Last(javaregex.Compiler(c.Context))
		return function.Try3(func(env *env, s, betweenEntries, afterKey string) (types.Map, error) {
			outer, err := compileOuter(betweenEntries)
			if err != nil {
				return types.Map{}, err
			}
			inner, err := compileInner(afterKey)
			if err != nil {
				return types.Map{}, err
			}
			return splitEntries(env, s, outer, inner)
		})(c, args)
	}),
}

func splitEntries(env *env, s string, betweenEntries, afterKey *javaregex.Regexp) (m types.Map, err error) {
	err = betweenEntries.Split(s, -1, func(entry string) error {
		var parts array
		if err := afterKey.Split(entry, 2, func(part string) error {
			parts = append(parts, part)
			return env.Interrupted()
		}); err != nil {
			return err
		}
		parts = append(parts, nil)
		m.Keys, m.Values = append(m.Keys, parts[0]), append(m.Values, parts[1])
		return checkLength(env, uint64(len(m.Keys)), slotSize)
	})
	return m, err
}
