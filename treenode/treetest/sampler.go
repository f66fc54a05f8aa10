package treetest

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A sampler draws values from a generator by a seed of its own. rapid.Check cannot be given one, and
// runs its own shrinking, so this feeds random bytes to the entry that rapid has for fuzzers.
type sampler[T any] struct {
	values *rapid.Generator[T]
	random *rand.ChaCha8
	input  []byte
}

const (
	firstInput = 1 << 18
	mostInput  = 1 << 28
	// mostFailures is how many draws in a row may fail, as they do where a Filter rejects too much.
	mostFailures = 1000
)

func newSampler[T any](values *rapid.Generator[T], seed uint64) *sampler[T] {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return &sampler[T]{values: values, random: rand.NewChaCha8(key), input: make([]byte, firstInput)}
}

func (s *sampler[T]) draw(n int) (drawn []T, err error) {
	failures := 0
	for len(drawn) < n && err == nil {
		before := len(drawn)
		s.withNewInput(func(t *rapid.T) {
			// rapid logs what it draws, which for a large tree would take longer than drawing it.
			keep := rapid.Map(s.values, func(value T) struct{} { drawn, failures = append(drawn, value), 0; return struct{}{} })
			for len(drawn) < n && err == nil {
				p := panicOf(func() { keep.Draw(t, "") })
				if p != nil && panicOf(func() { coin.Draw(t, "") }) != nil {
					return // the input is used up
				}
				if _, isFault := p.(error); p != nil && (isFault || t.Failed() || failures == mostFailures) {
					err = fmt.Errorf("%v", p)
				} else if p != nil {
					failures++
				}
			}
		})
		if len(drawn) == before && len(s.input) == mostInput {
			err = cmp.Or(err, errors.New("it does not come to an end"))
		} else if len(drawn) == before {
			s.input = make([]byte, 4*len(s.input))
		}
	}
	return drawn, err
}

// withNewInput runs f in a goroutine, which rapid may end, and with a T whose log nobody reads.
func (s *sampler[T]) withNewInput(f func(*rapid.T)) {
	_, _ = s.random.Read(s.input) // it cannot fail
	var wg sync.WaitGroup
	wg.Go(func() { rapid.MakeFuzz(f)(new(testing.T), s.input) })
	wg.Wait()
}

func panicOf(f func()) (p any) {
	defer func() { p = recover() }()
	f()
	return nil
}
