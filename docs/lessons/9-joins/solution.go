//go:build !exercise

package main

// query joins fruit and orders.
func query() string {
	return "SELECT /*+ SHUFFLE_HASH(fruit) */ name FROM fruit JOIN orders ON fruit.id = fruit_id"
}
