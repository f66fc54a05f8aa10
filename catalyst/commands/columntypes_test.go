package commands_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

func TestColumnsHoldWhatTheirTypesAllow(t *testing.T) {
	const (
		codes   = "CREATE TABLE u (c CHAR(3), v VARCHAR(2)); "
		tooLong = "EXCEED_LIMIT_LENGTH"
	)
	for _, c := range []struct{ script, want string }{
		{codes + "INSERT INTO u VALUES ('é', 'ab   '); SELECT * FROM u", "é  |ab"},
		{codes + "INSERT INTO u VALUES (1234, NULL)", tooLong},
		{codes + "INSERT INTO u VALUES (NULL, 'a b')", tooLong},
		{codes + "DESCRIBE u", "c|char(3)|NULL; v|varchar(2)|NULL"},
		{codes + "CREATE TABLE w AS SELECT v x FROM u; INSERT INTO w SELECT 'fig'", tooLong},
		{codes + "INSERT INTO u VALUES ('b', NULL); SELECT c IN ('a', string(NULL), 'b') FROM u", "true"},
		{"CREATE TABLE u (m MAP<CHAR(2), VARCHAR(1)>); INSERT INTO u SELECT map('k', 'v '); SELECT * FROM u", `{"k ":"v"}`},
		{"CREATE TABLE u (a ARRAY<STRUCT<v: VARCHAR(2)>>); INSERT INTO u SELECT array(struct('fig'))", tooLong},
		{"CREATE TABLE u (s STRUCT<x: INT>); INSERT INTO u SELECT struct(1, 2)", "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS"},
		{"CREATE TABLE u AS SELECT array(1) a; INSERT INTO u SELECT array(NULL); SELECT * FROM u ORDER BY a", "[null]; [1]"},
	} {
		got, err := answer(t, prepared(t), c.script)
		if err != nil {
			got = sqlerr.ClassOf(err)
		}
		assert.Equal(t, c.want, got, "%s: %v", c.script, err)
	}
}
