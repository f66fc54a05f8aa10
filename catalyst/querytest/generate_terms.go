package querytest

import (
	"slices"
	"strings"
)

// A place is a clause, and says what its terms may hold.
type place struct {
	sides               int
	favoured            columnSet
	depth               int    // of subqueries
	input               *place // of an aggregate's arguments, if there may be aggregates
	windows, positional bool
	// made holds terms to use again, so that rules on x = x or a OR (a AND b) fire.
	made []*term
}

func (p *place) allows(r role) bool {
	switch r {
	case aggregate:
		return p.input != nil
	case window:
		return p.windows
	case positional:
		return p.positional
	case subquery:
		return p.depth > 0
	}
	return r == function || r == sealed
}

func (g generator) term(k kind, height int, p *place) *term {
	if len(p.made) > 0 && g.oneIn(4) {
		if again := oneOf(g, p.made...); again.kind == k {
			return again
		}
	}
	var t *term
	switch {
	case !k.hasColumn() || height > 0 && (k == boolean || !g.oneIn(5)):
		t = g.fill(k, g.production(k, height, p), height, p)
	case g.oneIn(4):
		t = g.fill(k, grammar[k][0], 0, p)
	default:
		t = g.reference(k, p)
	}
	if !p.windows {
		p.made = append(p.made, t)
	}
	return t
}

func (g generator) reference(k kind, p *place) *term {
	var choices []int
	for c := range columns {
		if columns[c].kind == k {
			choices = append(choices, c)
			if p.favoured&(1<<c) != 0 {
				choices = append(choices, c, c, c)
			}
		}
	}
	return &term{kind: k, column: oneOf(g, choices...), side: g.IntN(p.sides), source: g.IntN(6)}
}

func (g generator) production(k kind, height int, p *place) production {
	choices := grammar[k]
	if k.hasColumn() {
		choices = slices.Concat(choices, ofEveryKind)
	} else if height <= 1 {
		return choices[0]
	}
	var (
		chosen production
		total  int
	)
	for _, choice := range choices {
		if p.allows(choice.role) {
			if total += choice.weight; g.IntN(total) < choice.weight {
				chosen = choice
			}
		}
	}
	return chosen
}

// fill makes the choices of a production, and a term for each hole.
func (g generator) fill(k kind, from production, height int, p *place) *term {
	t := &term{kind: k, role: from.role}
	anyKind := columns[g.column()].kind
	t.text = strings.NewReplacer("{same}", "{"+string(k)+"}", "{any}", "{"+string(anyKind)+"}", "«", "[", "»", "]").
		Replace(g.choose(from.text))
	args := p
	switch from.role {
	case sealed:
		args = &place{sides: p.sides, favoured: p.favoured, input: p.input}
	case aggregate:
		args, height = p.input, oneOf(g, 1, 1, 2)
	case window, positional:
		p.positional = p.positional && from.role != positional
		args = &place{sides: 1, favoured: p.favoured, input: p.input}
	case subquery:
		args, height = &place{sides: 1, favoured: p.favoured}, 1
	}
	if t.text == "{boolean}" {
		height++
	}
	fillHoles(t.text, func(hole string) string {
		switch {
		case hole == "one":
			t.subquery = g.scalar(k, p.depth-1)
		case strings.HasPrefix(hole, "rows:") && g.oneIn(3):
			t.subquery = g.query(p.depth - 1)
		case strings.HasPrefix(hole, "rows:"):
			t.subquery = g.correlated(p.depth - 1)
		case hole != "ties" && hole != "input":
			t.args = append(t.args, g.term(kind(hole), height-1, args))
		}
		return ""
	})
	return t
}

// correlated makes a query that reads the row of the outer one.
func (g generator) correlated(depth int) query {
	s := g.selection(depth, true)
	switch g.IntN(8) {
	case 0:
		return &setOperation{operator: g.setOperator(), left: s, right: g.selection(depth, g.oneIn(2))}
	case 1:
		return g.ordering(s, oneOf(g, " LIMIT 1", " LIMIT 2"))
	}
	return s
}

// scalar makes a query of one row at most.
func (g generator) scalar(k kind, depth int) query {
	if g.oneIn(6) {
		return g.ordering(g.selection(depth, g.oneIn(2)), " LIMIT 1")
	}
	s, input := g.source(depth, !g.oneIn(3))
	p := &place{sides: 1, input: &place{sides: 1, favoured: input}}
	from := g.production(k, 1, p)
	for from.role != aggregate {
		from = g.production(k, 1, p)
	}
	value := g.fill(k, from, 1, p)
	if k == whole && g.oneIn(4) {
		value = &term{kind: k, role: function, text: oneOf(g, "({whole} + 1)", "coalesce({whole}, 7)"), args: []*term{value}}
	}
	s.group, s.items = &grouping{}, []*item{{column: firstColumn(k), value: value}}
	return s
}

func firstColumn(k kind) int {
	return slices.IndexFunc(columns[:], func(c column) bool { return c.kind == k })
}

func (k kind) hasColumn() bool { return firstColumn(k) >= 0 }

// choose replaces each [a|b] with one of its alternatives, the inner ones first.
func (g generator) choose(text string) string {
	for {
		end := strings.IndexByte(text, ']')
		if end < 0 {
			return text
		}
		start := strings.LastIndexByte(text[:end], '[')
		text = text[:start] + oneOf(g, strings.Split(text[start+1:end], "|")...) + text[end+1:]
	}
}

// fillHoles replaces each {hole} of text, from left to right.
func fillHoles(text string, fill func(hole string) string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		var hole string
		hole, text, _ = strings.Cut(rest, "}")
		b.WriteString(fill(hole))
	}
}
