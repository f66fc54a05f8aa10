// Package lesson keeps the lessons' programs short.
package lesson

import (
	"context"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/fixtures"
)

// Session returns a session with the tables fruit and orders.
func Session(opts ...catalyst.Option) *catalyst.Session {
	session := catalyst.NewSession(opts...)
	Check(session.Exec(context.Background(), fixtures.FruitTables))
	return session
}

// Query analyzes one query.
func Query(session *catalyst.Session, sql string, opts ...rules.RunOption) *catalyst.QueryExecution {
	return Must(session.SQL(context.Background(), sql, opts...))
}

// Check panics if err is not nil.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns value, and panics if err is not nil.
func Must[V any](value V, err error) V {
	Check(err)
	return value
}
