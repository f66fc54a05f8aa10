package recipes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xwb1989/sqlparser"

	"github.com/treekit/treekit/treenode"
)

func forTenant(statement sqlparser.Statement, tenant sqlparser.Expr) sqlparser.Statement {
	return treenode.TransformUp(statement, func(s *sqlparser.Select) *sqlparser.Select {
		filtered := treenode.Copy(s)
		filtered.Where = sqlparser.NewWhere(sqlparser.WhereStr, tenant)
		if s.Where != nil {
			filtered.Where.Expr = &sqlparser.AndExpr{Left: &sqlparser.ParenExpr{Expr: s.Where.Expr}, Right: tenant}
		}
		return filtered
	})
}

func TestSQLTenantFilterReachesEverySelect(t *testing.T) {
	tenant := must(sqlparser.Parse("select 1 from t where tenant = 7")).(*sqlparser.Select).Where.Expr
	for query, want := range map[string]string{
		"select a from t where a in (select b from u)": "select a from t where (a in (select b from u where tenant = 7)) and tenant = 7",
		"select (select 1 from v) from (select b from u) as d union select c from w": "select (select 1 from v where tenant = 7) " +
			"from (select b from u where tenant = 7) as d where tenant = 7 union select c from w where tenant = 7",
		"insert into t select b from u":                                  "insert into t select b from u where tenant = 7",
		"update t set a = case when exists (select 1 from u) then 1 end": "update t set a = case when exists (select 1 from u where tenant = 7) then 1 end",
	} {
		statement := must(sqlparser.Parse(query))
		assert.Equal(t, want, sqlparser.String(forTenant(statement, tenant)))
		assert.Equal(t, query, sqlparser.String(statement))
	}
}

func TestSQLColumnsAreThoseThatWalkFinds(t *testing.T) {
	statement := must(sqlparser.Parse("select a, f(b + 1) from t join (select c from u) as d on e = g where h between 1 and (select i from v) group by j order by k"))
	var want []*sqlparser.ColName
	require.NoError(t, sqlparser.Walk(func(n sqlparser.SQLNode) (bool, error) {
		if column, ok := n.(*sqlparser.ColName); ok {
			want = append(want, column)
		}
		return true, nil
	}, statement))
	require.Len(t, want, 9)
	assert.Equal(t, want, all[*sqlparser.ColName](statement))
}

func TestSQLTableNamesAreHeldByValue(t *testing.T) {
	renamed := treenode.TransformUp(must(sqlparser.Parse("select t.a from t, u")), func(name sqlparser.TableName) sqlparser.TableName {
		if name.Name.String() == "t" {
			name.Name = sqlparser.NewTableIdent("old")
		}
		return name
	}, checked)
	assert.Equal(t, "select old.a from old, u", sqlparser.String(renamed))
}
