package expressions

import "github.com/treekit/treekit/catalyst/types"

// ReplicateRows is the generator behind EXCEPT ALL and INTERSECT ALL. It repeats a row of its other
// arguments as many times as the first one says.
type ReplicateRows struct {
	Node
	Args []Expression
}

// NewReplicateRows returns replicaterows(count, columns...).
func NewReplicateRows(args ...Expression) *ReplicateRows { return &ReplicateRows{Args: args} }

// Nullable is false.
func (*ReplicateRows) Nullable() bool { return false }

// DataType is an array of the rows that it makes.
func (e *ReplicateRows) DataType() types.DataType {
	row := &CreateNamedStruct{Names: make([]string, len(e.Args)-1), Values: e.Args[1:]}
	return types.ArrayType{Element: row.DataType()}
}
