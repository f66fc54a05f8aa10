package expressions

import (
	"math"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/types"
)

// Literal is a constant.
type Literal struct {
	Node
	// Value is held as package types describes, and is nil for NULL.
	Value any            `tree:"-"`
	Type  types.DataType `tree:"-"`
	// Zone is the time zone in which a timestamp prints. Nil means the process's.
	Zone *time.Location `product:"-"`
}

// NewLiteral returns a constant of the given type.
func NewLiteral(value any, t types.DataType) *Literal { return &Literal{Value: value, Type: t} }

// Lit returns a constant of the type that goes with its Go type. An int is an INT.
func Lit[V bool | int | int8 | int16 | int32 | int64 | float32 | float64 | string | types.Decimal](value V) *Literal {
	if i, ok := any(value).(int); ok {
		if i == int(int32(i)) {
			return NewLiteral(int32(i), types.Integer)
		}
		return NewLiteral(int64(i), types.Long)
	}
	return NewLiteral(value, types.Of(value))
}

// Null returns the NULL of a type.
func Null(t types.DataType) *Literal { return NewLiteral(nil, t) }

// IsTrue reports whether e is the literal TRUE.
func IsTrue(e Expression) bool { return isLiteral(e, true) }

// IsFalse reports whether e is the literal FALSE.
func IsFalse(e Expression) bool { return isLiteral(e, false) }

// IsNullLiteral reports whether e is a literal NULL of any type.
func IsNullLiteral(e Expression) bool { return isLiteral(e, nil) }

func isLiteral(e Expression, value any) bool {
	lit, ok := e.(*Literal)
	return ok && lit.Value == value
}

// DataType returns Type.
func (l *Literal) DataType() types.DataType { return l.Type }

// Nullable reports whether the value is NULL.
func (l *Literal) Nullable() bool { return l.Value == nil }

// Resolved is true.
func (*Literal) Resolved() bool { return true }

// Foldable is true.
func (*Literal) Foldable() bool { return true }

// Compile returns the value for every row.
func (l *Literal) Compile(*Compiler) Evaluator {
	return func(Row) (any, error) { return l.Value, nil }
}

// Print writes the bare value in a plan, and otherwise a literal that SQL reads back. A column's name
// has strings and numbers bare too.
func (l *Literal) Print(p *Printer) {
	switch {
	case l.Value == nil && p.IsPlan():
		p.Text("null")
	case l.Value == nil && (l.Type == types.Null || p.Style == PrettyStyle):
		p.Text("NULL")
	case l.Value == nil:
		p.Printf("CAST(NULL AS %v)", l.Type.SQL())
	case p.IsPlan(), p.Style == PrettyStyle && (l.Type == types.String || types.IsNumeric(l.Type)):
		p.Text(l.text())
	default:
		p.Text(l.sql())
	}
}

func (l *Literal) text() string {
	if d, ok := l.Value.(types.Decimal); ok {
		return d.Scientific()
	}
	if t, ok := l.Type.(*types.StructType); ok {
		fields := make([]string, len(t.Fields))
		for i, value := range l.Value.(Row) {
			fields[i] = String(&Literal{Value: value, Type: t.Fields[i].Type, Zone: l.Zone})
		}
		return "[" + strings.Join(fields, ",") + "]"
	}
	return types.Format(l.Value, l.Type, l.Zone)
}

var stringEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func (l *Literal) sql() string {
	text := l.text()
	switch l.Type {
	case types.String:
		return "'" + stringEscaper.Replace(text) + "'"
	case types.Byte:
		return text + "Y"
	case types.Short:
		return text + "S"
	case types.Long:
		return text + "L"
	case types.Float:
		return "CAST('" + text + "' AS FLOAT)"
	case types.Double:
		if v := l.Value.(float64); math.IsNaN(v) || math.IsInf(v, 0) {
			return "CAST('" + text + "' AS DOUBLE)"
		}
		return text + "D"
	case types.Date, types.Timestamp:
		return l.Type.SQL() + " '" + text + "'"
	}
	if types.IsDecimal(l.Type) {
		return text + "BD"
	}
	return text
}
