package treenode_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func TestNodesEncodeAsTheyWouldWithoutABase(t *testing.T) {
	node := treenode.WithOrigin(&Lit{Value: 3}, at(1))
	text, err := json.Marshal(node)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Value":3}`, string(text))

	var (
		wire bytes.Buffer
		back Lit
	)
	require.NoError(t, gob.NewEncoder(&wire).Encode(node))
	require.NoError(t, gob.NewDecoder(&wire).Decode(&back))
	assert.Equal(t, Lit{Value: 3}, back)
}

func TestALockIsNoElementAndIsFreeInACopy(t *testing.T) {
	type guarded struct {
		Neg
		Locks [1]sync.RWMutex
		mu    sync.Mutex
	}
	held := &guarded{Neg: Neg{Operand: Num(1)}}
	held.mu.Lock()
	held.Locks[0].Lock()
	assert.True(t, product.Equal(held, &guarded{Neg: Neg{Operand: Num(1)}}))
	deep, err := product.DeepCopy(held)
	require.NoError(t, err)
	for _, copied := range []*guarded{treenode.TransformUp(held, increment), treenode.Copy(held), deep} {
		assert.True(t, copied.mu.TryLock() && copied.Locks[0].TryLock())
	}
}

// Needs -race. Copying the slice must not read the caches that another goroutine is filling.
func TestNodesInOneSlice(t *testing.T) {
	for range 100 {
		tree := boxed([]Neg{{Operand: Num(1)}, {Operand: Name("x")}})
		var wg sync.WaitGroup
		wg.Go(func() { treenode.PatternsOf(tree) })
		assert.Equal(t, boxed([]Neg{{Operand: Num(2)}, {Operand: Name("x")}}), treenode.TransformUp(tree, increment))
		wg.Wait()
	}
}

func TestAConstantInEveryReplacementCostsLinearTime(t *testing.T) {
	constant := Num(0) // has no origin, and is at the bottom of the tree
	allocations := func(depth int) float64 {
		tree := constant
		for line := range depth {
			tree = treenode.WithOrigin(Minus(tree), at(line+1))
		}
		return testing.AllocsPerRun(1, func() {
			treenode.TransformDown(tree, func(n *Neg) Expr { return Plus(n.Operand, constant) })
		})
	}
	assert.Less(t, allocations(3000), 15*allocations(300))
}

func TestTheDefaultLineNamesANilSlotBeforeAChild(t *testing.T) {
	assert.Equal(t, "Add", treenode.SimpleString(Plus(Num(1), nil)))
	assert.Equal(t, "Add Left=nil", treenode.SimpleString(Plus(nil, Num(1))))
	assert.Equal(t, "Sum Terms[1]=nil", treenode.SimpleString(Total(Num(1), nil, Num(1), nil)))
	assert.Empty(t, treenode.ArgString(Plus(nil, Num(1))))
}
