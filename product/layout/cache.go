package layout

import "sync/atomic"

// Cache keeps the answers to the few questions that are asked of one Type, without locks.
type Cache[K comparable, V any] struct{ newest atomic.Pointer[answer[K, V]] }

type answer[K comparable, V any] struct {
	key   K
	value V
	older *answer[K, V]
}

// Get returns the value kept for key, or else keeps what compute returns. Of two goroutines that
// race, one may have to compute again later.
func (c *Cache[K, V]) Get(key K, compute func() V) V {
	for a := c.newest.Load(); a != nil; a = a.older {
		if a.key == key {
			return a.value
		}
	}
	value := compute()
	c.newest.Store(&answer[K, V]{key, value, c.newest.Load()})
	return value
}
