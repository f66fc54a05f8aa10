package expressions

import "github.com/treekit/treekit/treenode"

// The patterns that a literal declares for its value, by which rules about such values prune.
var (
	NullLiteral        = treenode.NewPattern("NULL_LITERAL")
	TrueOrFalseLiteral = treenode.NewPattern("TRUE_OR_FALSE_LITERAL")
)

// NodePatterns declares NullLiteral, TrueOrFalseLiteral or nothing.
func (l *Literal) NodePatterns() []treenode.Pattern {
	switch l.Value.(type) {
	case nil:
		return []treenode.Pattern{NullLiteral}
	case bool:
		return []treenode.Pattern{TrueOrFalseLiteral}
	}
	return nil
}
