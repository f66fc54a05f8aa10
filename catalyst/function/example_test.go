package function_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/function"
)

func ExampleDefinition() {
	words := &function.Definition{
		Name: "words", Signature: "(text string, separator string = ' ') int", Nulls: function.Strict,
		Doc:      "The number of words in a text.",
		Examples: [][2]string{{"words('one two three')", "3"}},
		Eval:     function.Of2(func(text, separator string) int32 { return int32(len(strings.Split(text, separator))) }),
	}
	session := catalyst.NewSession()
	if err := session.Functions().Define(words); err != nil {
		log.Fatal(err)
	}

	query, err := session.SQL(context.Background(), "SELECT words('one two three'), words(1.5, '.'), words(NULL)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query.Collect())
	// Output: [[3 2 <nil>]] <nil>
}
