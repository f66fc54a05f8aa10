package product_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/product"
)

type (
	offset int
	token  struct {
		Text       string
		Line       int
		Start, End offset
	}
)

func init() {
	product.Ignore[offset]()
	product.Ignore[token]("Line")
}

func TestIgnoredFieldsAndTypes(t *testing.T) {
	a, b := []token{{"x", 1, 2, 3}}, []token{{"x", 4, 5, 6}}
	assert.True(t, product.Equal(a, b))
	assert.Equal(t, product.Hash(a), product.Hash(b))
	assert.False(t, product.Equal(a, []token{{"y", 1, 2, 3}}))
	assert.False(t, product.Identical(a, []token{{"x", 4, 2, 3}}))
	assert.False(t, product.Identical(a, []token{{"x", 1, 5, 3}}))
	assert.Panics(t, func() { product.Ignore[token]("Text") }, "the type is in use")
	assert.Panics(t, func() { product.Ignore[token]("Column") })
}

func TestOptionsRoundTrip(t *testing.T) {
	type options struct {
		Zero, None product.Option[int]
		List       product.Option[[]string]
	}
	sent := options{Zero: product.Some(0), List: product.Some[[]string](nil)}
	var (
		fromJSON, fromGob options
		wire              bytes.Buffer
	)
	text, err := json.Marshal(sent)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Zero":0,"None":null,"List":[]}`, string(text))
	require.NoError(t, json.Unmarshal(text, &fromJSON))
	require.NoError(t, gob.NewEncoder(&wire).Encode(sent))
	require.NoError(t, gob.NewDecoder(&wire).Decode(&fromGob))
	assert.True(t, product.Equal(sent, fromJSON) && product.Equal(sent, fromGob))

	_, err = json.Marshal(product.Some[*int](nil))
	assert.ErrorContains(t, err, "stands for None")
}

func TestDeepCopySharesTimeZones(t *testing.T) {
	copied, err := product.DeepCopy([]*time.Location{time.Local})
	require.NoError(t, err)
	assert.Same(t, time.Local, copied[0])
}

func TestSmallMapsHashApart(t *testing.T) {
	const n = 100
	hashes := map[uint64]bool{}
	for i := range n * n {
		hashes[product.Hash(map[int]bool{i / n: true, n + i%n: true})] = true
	}
	assert.Len(t, hashes, n*n)
}
