package expressions

import "github.com/treekit/treekit/catalyst/internal/jvmhash"

// scalaSetOrder returns values in the order in which a Scala hash set lists them, which shows when Spark
// cuts a long InSet short. It knows the hashes of numbers, dates, timestamps and strings; other values
// keep their order.
func scalaSetOrder(values []any) []any { return appendTrie(nil, values, 0) }

// appendTrie lists a node of the set's trie, which branches on five bits of the hash: first the values
// that are alone in their branch, then the fuller branches.
func appendTrie(ordered, values []any, shift int) []any {
	if shift >= 32 {
		return append(ordered, values...)
	}
	var branches [32][]any
	for _, v := range values {
		branch := scrambled(v) >> shift % 32
		branches[branch] = append(branches[branch], v)
	}
	for _, branch := range branches {
		if len(branch) == 1 {
			ordered = append(ordered, branch[0])
		}
	}
	for _, branch := range branches {
		if len(branch) > 1 {
			ordered = appendTrie(ordered, branch, shift+5)
		}
	}
	return ordered
}

// scrambled is a value's hash code, scrambled as Scala's collections do it.
func scrambled(value any) uint32 {
	h := jvmhash.Scala(value)
	h += ^(h << 9)
	h ^= h >> 14
	h += h << 4
	return h ^ h>>10
}
