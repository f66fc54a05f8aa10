package parser

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// insertTarget parses an INSERT up to its query.
func (p *parser) insertTarget() *plans.InsertInto {
	p.expect("INSERT")
	insert := &plans.InsertInto{Overwrite: p.accept("OVERWRITE")}
	if !insert.Overwrite {
		p.expect("INTO")
	} else if p.sees("LOCAL", "DIRECTORY") || p.sees("DIRECTORY") && (p.ahead(1).kind == stringToken || p.ahead(1).is("USING")) {
		p.unsupported(p.peek(), "INSERT OVERWRITE DIRECTORY")
	}
	if p.ahead(1).isName() && !p.ahead(1).is("VALUES", "SELECT") {
		p.accept("TABLE")
	}
	insert.Table = p.targetTable(false)
	p.refuse(map[string]string{"PARTITION": "INSERT into a PARTITION", "REPLACE": "INSERT ... REPLACE"})
	if insert.ByName = p.accept("BY", "NAME"); !insert.ByName && p.sees("(") && !p.opensQuery(p.pos) {
		insert.Columns = p.nameList()
	}
	return insert
}

// targetTable parses the name of what a command acts on.
func (p *parser) targetTable(orView bool) plan {
	first := p.peek()
	return from(p, first, &plans.UnresolvedTable{NameParts: p.qualifiedName(), OrView: orView})
}

// seesMultiInsert tells FROM t INSERT INTO from a query that starts with FROM.
func (p *parser) seesMultiInsert() bool {
	for i := p.pos; p.sees("FROM") && i < len(p.tokens); i++ {
		if p.tokenAt(i).is("INSERT") && p.tokenAt(i+1).is("INTO", "OVERWRITE") {
			return true
		}
	}
	return false
}

// multiInsert parses FROM source INSERT ... SELECT ... INSERT ..., and gives each query a copy of the WITH clause, if any.
func (p *parser) multiInsert(start *token, with *plans.UnresolvedWith) plan {
	p.expect("FROM")
	source, multi := p.relations(), &plans.MultiInsert{}
	for len(multi.Inserts) == 0 || p.sees("INSERT") {
		first, insert := p.peek(), p.insertTarget()
		insert.Query = p.organization(p.selectBlock(p.peek(), source))
		if with != nil {
			insert.Query = p.with(start, treenode.Copy(with), insert.Query)
		}
		multi.Inserts = append(multi.Inserts, from(p, first, insert))
	}
	if len(multi.Inserts) == 1 {
		return multi.Inserts[0]
	}
	return multi
}

func (p *parser) truncate() plan {
	p.expect("TABLE")
	truncate := &plans.TruncateTable{Table: p.targetTable(false)}
	p.refuse(map[string]string{"PARTITION": "TRUNCATE of a PARTITION"})
	return truncate
}
