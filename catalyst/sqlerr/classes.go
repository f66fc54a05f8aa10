package sqlerr

import (
	_ "embed"
	"iter"
	"strings"
)

// classList has a line for each class, with the word "own" after one that Spark lacks. The tests hold it to
// the source, and write it again under -update.
//
//go:embed classes.txt
var classList string

// Classes yields, in sorted order, each class of error that catalyst gives, and whether Spark has it too.
// The others are for what only catalyst does, such as registering a Go function.
func Classes() iter.Seq2[string, bool] {
	return func(yield func(class string, inSpark bool) bool) {
		for line := range strings.Lines(classList) {
			class, own := strings.CutSuffix(strings.TrimSpace(line), " own")
			if !yield(class, !own) {
				return
			}
		}
	}
}
