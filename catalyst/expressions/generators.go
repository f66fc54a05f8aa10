package expressions

import "strings"

// Generator is a function that makes any number of rows from one. Its DataType is an array of structs,
// whose fields are the columns. In an analyzed plan it stands only at the top of a Generate.
type Generator interface {
	Expression
	// Generate is Compile, for an Evaluator whose value is an iter.Seq[Row], or nil for no rows.
	Generate(c *Compiler) Evaluator
	// IsOuter reports whether a row of NULLs stands in for no rows.
	IsOuter() bool
}

// MultiAlias names the columns of a generator, as in posexplode(a) AS (i, x).
type MultiAlias struct {
	unnamed
	Child Expression
	Names []string
}

// Print writes child AS (a, b).
func (m *MultiAlias) Print(p *Printer) { p.Printf("%v AS (%v)", m.Child, strings.Join(m.Names, ", ")) }
