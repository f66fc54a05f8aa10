package querytest

import (
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/treenode"
)

// Generate returns the case for a seed. The same seed gives the same case.
func Generate(seed uint64) *Case {
	g := newGenerator(seed)
	c := &Case{}
	for i := range c.tables {
		c.tables[i] = g.table()
	}
	c.query = g.query(oneOf(g, 0, 1, 1, 1, 2, 2))
	return c
}

// Cases is [Generate] as a rapid generator, for properties of your own. To simplify a case, use [Shrink].
func Cases() *rapid.Generator[*Case] { return rapid.Map(rapid.Uint64(), Generate) }

type generator struct {
	*rand.Rand
	// common holds what the innermost WITH defines, or is zero outside of any.
	common columnSet
}

func newGenerator(seed uint64) generator { return generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// column leans towards the whole numbers.
func (g generator) column() int {
	if g.oneIn(2) {
		return g.IntN(2)
	}
	return g.IntN(len(columns))
}

func (g generator) table() *table {
	t := &table{large: g.oneIn(2)}
	for range oneOf(g, 0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7) {
		if len(t.rows) > 0 && g.oneIn(6) {
			t.rows = append(t.rows, &row{values: oneOf(g, t.rows...).values})
		} else {
			t.rows = append(t.rows, g.row())
		}
	}
	return t
}

func (g generator) row() *row {
	r := &row{}
	for c := range columns {
		if !g.oneIn(4) {
			r.values[c] = oneOf(g, columns[c].values...)
		}
	}
	return r
}

// query makes a query with others nested in it to the given depth at most.
func (g generator) query(depth int) query {
	var q query
	switch n := g.IntN(12); {
	case depth > 0 && n < 2:
		q = g.setOperation(depth - 1)
	case depth > 0 && n < 3:
		definition := g.query(depth - 1)
		g.common = definition.defines()
		return &with{definition: definition, body: g.query(depth - 1)}
	case depth > 0 && n < 6:
		q = g.reshaping(depth)
	default:
		q = g.selection(depth, false)
	}
	if g.oneIn(6) {
		return g.ordering(q, oneOf(g, "", " LIMIT 0", " LIMIT 1", " LIMIT 2", " LIMIT 3", " LIMIT 3", " LIMIT 2 OFFSET 1", " OFFSET 1"))
	}
	return q
}

func (g generator) ordering(input query, limit string) query {
	direction := oneOf(g, "", "", " DESC", " NULLS LAST", " DESC NULLS FIRST")
	return &ordering{first: g.column(), direction: direction, limit: limit, input: input}
}

func (g generator) setOperator() string {
	return oneOf(g, "UNION ALL", "UNION ALL", "UNION", "UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
}

func (g generator) setOperation(depth int) query {
	operator, left := g.setOperator(), g.query(depth)
	if s, ok := left.(*selection); ok && g.oneIn(3) {
		// Several rules look for sides that differ in their filters alone.
		where := g.term(filter, 2, &place{sides: 1})
		return &setOperation{operator: operator, left: left, right: &selection{items: s.items, from: s.from, where: where, group: s.group}}
	}
	return &setOperation{operator: operator, left: left, right: g.query(depth)}
}

func (g generator) reshaping(depth int) query {
	input := g.query(depth - 1)
	form := g.term(reshaped, 2, &place{sides: 1, favoured: input.defines(), depth: depth})
	return &reshaping{column: g.IntN(2), form: form, input: input}
}

func (g generator) selection(depth int, correlated bool) *selection {
	s, input := g.source(depth, correlated)
	s.distinct = g.oneIn(8)
	output := &place{sides: 1, favoured: input, depth: depth}
	switch n := g.IntN(10); {
	case n < 3:
		s.group = g.grouping(input, correlated)
		output = &place{sides: 1, favoured: s.defines(), input: &place{sides: 1, favoured: input}}
		if g.oneIn(4) {
			s.group.having = g.term(boolean, 2, output)
		}
		// Like Spark's, the analyzer loses all but plain keys beside a window, and under grouping sets the
		// columns that USING hides.
		computed := func(key *item) bool { return key.value.role != reference }
		if !correlated && g.oneIn(8) && s.group.form == "" && !slices.ContainsFunc(s.group.keys, computed) {
			output = &place{sides: 1, favoured: output.favoured, input: output.input, windows: true}
		}
		if s.group.form != "" {
			s.from = withoutUsing(s.from)
			// As in Spark, a lambda in HAVING is bound after the expansion, when the keys have lost their qualifiers.
			if s.group.having != nil && treenode.Exists[node](s.group.having, isSealed) {
				s.group.having = nil
			}
			if k := columnNamed("k"); len(s.group.keys) > 0 && s.defines()&(1<<k) == 0 && g.oneIn(2) {
				id := &term{kind: whole, role: function, text: oneOf(g, "grouping_id()", "CAST(grouping({key}) AS INT)")}
				s.items = append(s.items, &item{column: k, value: id})
			}
		}
	case n < 5 && !correlated:
		output.windows, output.positional = true, true
	case n < 6 && correlated:
		output.sides = 2
	}
	for range 1 + g.IntN(3) {
		c := g.column()
		if g.oneIn(3) {
			c = oneOf(g, input.members()...)
		}
		if s.defines()&(1<<c) == 0 {
			s.items = append(s.items, &item{column: c, value: g.term(columns[c].kind, oneOf(g, 0, 1, 1, 2), output)})
		}
	}
	return s
}

func isSealed(t *term) bool { return t.role == sealed }

func withoutUsing(r relation) relation {
	if j, ok := r.(*join); ok {
		return &join{joinType: j.joinType, left: withoutUsing(j.left), right: withoutUsing(j.right), on: j.on}
	}
	return r
}

// source makes a selection's FROM and WHERE, and returns the columns that its input computes.
func (g generator) source(depth int, correlated bool) (*selection, columnSet) {
	from, input := g.relation(depth, oneOf(g, 0, 0, 0, min(depth, 1), 1, min(depth+1, 2)))
	s := &selection{from: from}
	if _, ok := from.(*join); ok && g.oneIn(5) {
		s.hint = oneOf(g, "BROADCAST", "MERGE", "SHUFFLE_HASH")
	}
	switch {
	case correlated:
		s.where = g.link(&place{sides: 2, favoured: input, depth: depth})
	case g.oneIn(2):
		s.where = g.term(filter, oneOf(g, 1, 2, 2, 3), &place{sides: 1, favoured: input, depth: depth})
	}
	return s, input
}

func (g generator) grouping(input columnSet, correlated bool) *grouping {
	group := &grouping{}
	var used columnSet
	for range oneOf(g, 0, 1, 1, 1, 2, 2) {
		c := g.column()
		key := g.term(columns[c].kind, oneOf(g, 0, 0, 1), &place{sides: 1, favoured: input})
		if key.role != literal && used&(1<<c) == 0 {
			used.add(c)
			group.keys = append(group.keys, &item{column: c, value: key})
		}
	}
	if !correlated && g.oneIn(4) {
		group.form = oneOf(g, "ROLLUP", "CUBE", "GROUPING SETS")
	}
	return group
}

func (g generator) relation(depth, joins int) (relation, columnSet) {
	switch {
	case joins > 0:
		onLeft := oneOf(g, joins-1, joins-1, 0)
		left, leftInput := g.relation(depth, onLeft)
		right, rightInput := g.relation(max(depth-1, 0), joins-1-onLeft)
		j := &join{left: left, right: right, using: g.oneIn(10)}
		j.joinType = oneOf(g, "JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN", "SEMI JOIN", "ANTI JOIN")
		if j.joinType != "CROSS JOIN" {
			j.on = g.link(&place{sides: 2, favoured: leftInput | rightInput})
		}
		return j, leftInput | rightInput
	case depth > 0 && g.oneIn(2):
		q := g.query(depth - 1)
		return &derived{query: q}, q.defines()
	case g.common != 0 && !g.oneIn(4):
		return &scan{table: g.IntN(tableCount), common: true}, g.common
	}
	return &scan{table: g.IntN(tableCount), inline: g.oneIn(10)}, 0
}

// link makes a condition between two sides, which is mostly an equality.
func (g generator) link(p *place) *term {
	if g.oneIn(6) {
		return g.term(filter, 2, p)
	}
	k := columns[g.column()].kind
	left, right := g.reference(k, p), g.reference(k, p)
	left.side, right.side = 0, 1
	link := &term{kind: filter, role: function, args: []*term{left, right}}
	link.text = "({" + string(k) + "} " + oneOf(g, "=", "=", "=", "=", "=", "<=>", "<", "<>") + " {" + string(k) + "})"
	if g.oneIn(3) {
		return &term{kind: filter, role: function, text: "({filter} AND {filter})", args: []*term{link, g.term(filter, 2, p)}}
	}
	return link
}
