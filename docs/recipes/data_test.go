package recipes

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/treekit/treekit/treenode"
)

func dropPasswords(document any) (any, error) {
	return treenode.Rewrite(document, func(c *treenode.Cursor[any], value any) (any, error) {
		if c.Key() == "password" {
			c.Delete()
		}
		return value, nil
	})
}

func shoutStrings(document any) any {
	return treenode.TransformUp(document, strings.ToUpper)
}

func TestDecodedJSON(t *testing.T) {
	const text = `{"password":{"old":["x"]},"users":[{"name":"ann","password":"x"},{"password":true},"bob",1,null]}`
	var document any
	require.NoError(t, json.Unmarshal([]byte(text), &document))
	assert.JSONEq(t, `{"users":[{"name":"ANN"},{},"BOB",1,null]}`, string(must(json.Marshal(shoutStrings(must(dropPasswords(document)))))))
	assert.JSONEq(t, text, string(must(json.Marshal(document))))
	assert.Equal(t, []float64{1}, all[float64](document.(map[string]any)))
}

func TestDecodedYAML(t *testing.T) {
	var document any
	require.NoError(t, yaml.Unmarshal([]byte("base: &b {password: x, 1: one}\ncopy: *b\nwhen: 2020-01-02\n"), &document))
	assert.YAMLEq(t, "base: {1: ONE}\ncopy: {1: ONE}\nwhen: 2020-01-02T00:00:00Z\n", string(must(yaml.Marshal(shoutStrings(must(dropPasswords(document)))))))
}
