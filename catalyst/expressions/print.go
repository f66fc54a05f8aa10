package expressions

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Style is one of the three ways in which Spark writes an expression.
type Style uint8

// The styles, each shown on one expression.
const (
	PlanStyle   Style = iota // (cast(id#1 as bigint) + 1)
	SQLStyle                 // (CAST(t.id AS BIGINT) + 1L)
	PrettyStyle              // (id + 1), which names a column that has no alias
)

// DefaultMaxFields is the default of spark.sql.debug.maxToStringFields.
const DefaultMaxFields = 25

// Printer writes expressions into one buffer, so that a deep tree takes linear time. The zero value
// is ready, and writes PlanStyle.
type Printer struct {
	strings.Builder
	Style Style
	// MaxFields is how many arguments PlanStyle shows before "... 3 more fields". Zero means DefaultMaxFields.
	MaxFields int
	// Intercept, if set, is offered each node first and reports whether it has written it.
	Intercept func(p *Printer, e Expression) bool
}

// String returns e as plans show it.
func String(e Expression) string { return render(e, PlanStyle) }

func init() {
	treenode.SetPrinter(treenode.Printer[Expression]{Line: func(e Expression, _ []Expression) string { return String(e) }})
}

// SQL returns e as Spark's Expression.sql does.
func SQL(e Expression) string { return render(e, SQLStyle) }

// PrettySQL returns the name of the column that e makes when it has no alias.
func PrettySQL(e Expression) string { return render(e, PrettyStyle) }

// Quoted returns e for an error message: in double quotes, and cut short if it is long.
func Quoted(e Expression) string {
	const limit = 200
	text := PrettySQL(e)
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return `"` + text + `"`
}

func render(e Expression, style Style) string {
	p := Printer{Style: style}
	p.Print(e)
	return p.String()
}

// IsPlan reports whether the style is PlanStyle rather than one of the two SQL styles.
func (p *Printer) IsPlan() bool { return p.Style == PlanStyle }

// Print writes one expression.
func (p *Printer) Print(e Expression) {
	if p.Intercept != nil && p.Intercept(p, e) {
		return
	}
	switch e := e.(type) {
	case Printable:
		e.Print(p)
	case BinaryOperator:
		left, right := e.Operands()
		p.Infix(left, e.Symbol(), right)
	case inheriting:
		p.Call(PrettyName(e), e.parameters()...)
	default:
		p.Call(PrettyName(e), treenode.Children(e)...)
	}
}

// Printf writes the format with each %v replaced by the next argument; there are no other verbs.
// An Expression is written in the printer's style, and a []Expression with commas between.
func (p *Printer) Printf(format string, args ...any) {
	for _, arg := range args {
		var before string
		before, format, _ = strings.Cut(format, "%v")
		p.Text(before)
		switch arg := arg.(type) {
		case Expression:
			p.Print(arg)
		case []Expression:
			p.Join(arg, ", ")
		case string:
			p.Text(arg)
		default:
			p.Text(fmt.Sprint(arg))
		}
	}
	p.Text(format)
}

// Text writes s as it is.
func (p *Printer) Text(s string) { p.WriteString(s) }

// Infix writes (left symbol right).
func (p *Printer) Infix(left Expression, symbol string, right Expression) {
	p.Text("(")
	p.Print(left)
	p.Text(" ")
	p.Text(symbol)
	p.Text(" ")
	p.Print(right)
	p.Text(")")
}

// Call writes name(arg, ...).
func (p *Printer) Call(name string, args ...Expression) {
	p.Text(name)
	p.Text("(")
	p.JoinTruncated(args, ", ")
	p.Text(")")
}

// Join writes a whole list with a separator between its elements.
func (p *Printer) Join(list []Expression, separator string) {
	for i, e := range list {
		if i > 0 {
			p.Text(separator)
		}
		p.Print(e)
	}
}

// JoinTruncated is Join, except that PlanStyle cuts a list of more than MaxFields elements.
func (p *Printer) JoinTruncated(list []Expression, separator string) {
	limit := p.maxFields()
	if !p.IsPlan() || len(list) <= limit {
		p.Join(list, separator)
		return
	}
	p.Join(list[:limit], separator)
	p.Printf("%v... %v more fields", separator, len(list)-limit)
}

func (p *Printer) maxFields() int { return cmp.Or(p.MaxFields, DefaultMaxFields) }

// writeID writes #12, and after it Spark's L for a bigint.
func (p *Printer) writeID(id ExprID, t types.DataType) {
	var digits [20]byte
	p.Text("#")
	p.Write(strconv.AppendInt(digits[:0], int64(id), 10))
	if t == types.Long {
		p.Text("L")
	}
}

// PrettyName returns the name under which a function prints.
func PrettyName(e Expression) string {
	if own, ok := e.(KnowsName); ok {
		return own.PrettyName()
	}
	return CalledAs(e, strings.ToLower(treenode.NodeName(e)))
}

// A functionAlias names its node's type too, because a rewrite hands a node's tags on to whatever
// replaces it.
type functionAlias struct{ name, node string }

var functionAliasTag = treenode.NewTag[functionAlias]("functionAliasName")

// WithFunctionAlias returns a copy of e that remembers the name by which the query called it.
func WithFunctionAlias(e Expression, name string) Expression {
	return treenode.WithTag(e, functionAliasTag, functionAlias{name, treenode.NodeName(e)})
}

// CalledAs returns the alias that WithFunctionAlias gave e, or the usual name if it has none.
func CalledAs(e any, usual string) string {
	if alias, ok := functionAliasTag.Get(e); ok && alias.node == treenode.NodeName(e) {
		return alias.name
	}
	return usual
}
