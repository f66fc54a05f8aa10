//go:build exercise

package main

// query joins fruit and orders.
func query() string {
	// A hint stands after SELECT, as in /*+ MERGE(fruit) */.
	return "SELECT name FROM fruit JOIN orders ON fruit.id = fruit_id"
}
