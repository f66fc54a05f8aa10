package interpreter

import (
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// An account counts the rows that an operator holds against the query's memory limit. A row that two
// operators hold counts twice, so the figure errs on the high side.
type account struct {
	x       *Execution
	purpose string
	bytes   int64
}

// newAccount returns an empty account. The purpose, such as "a sort", goes into the error.
func (x *Execution) newAccount(purpose string) *account { return &account{x: x, purpose: purpose} }

// hold counts a row, and fails if the query then holds too much.
func (a *account) hold(row Row) error { return a.reserve(RowSize(row)) }

// release gives back all that the account holds. It can be used again.
func (a *account) release() {
	a.x.held -= a.bytes
	a.bytes = 0
}

func (a *account) reserve(bytes int64) error {
	a.bytes += bytes
	if a.x.held += bytes; a.x.held <= a.x.limit {
		return nil
	}
	return sqlerr.New("UNABLE_TO_ACQUIRE_MEMORY",
		"the query reached its limit of %d bytes while holding rows for %s; raise spark.driver.memory, or run data of this size in Spark",
		a.x.limit, a.purpose)
}

// The bytes that Go takes for the parts of a row.
const (
	sliceBytes     = 24
	interfaceBytes = 16
	numberBytes    = 8
	stringBytes    = 16
	decimalBytes   = 32
	mapEntryBytes  = 64
)

// RowSize estimates the bytes that it takes to keep a row in a list.
func RowSize(row Row) int64 {
	// The list that holds the row may be twice as long as it needs to be.
	size := int64(2*sliceBytes + interfaceBytes*len(row))
	for _, value := range row {
		switch v := value.(type) {
		case nil, bool:
		case string:
			size += int64(stringBytes + len(v))
		case types.Decimal:
			size += decimalBytes
		case Row:
			size += RowSize(v)
		default:
			size += numberBytes
		}
	}
	return size
}
