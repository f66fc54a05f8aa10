package expressions

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/internal/lists"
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
	case l.Value == nil && (l.Type == types.Null || types.IsNested(l.Type) || p.Style == PrettyStyle):
		p.Text("NULL")
	case l.Value == nil:
		p.Printf("CAST(NULL AS %v)", l.Type.SQL())
	case p.IsPlan(), p.Style == PrettyStyle && (l.Type == types.String || types.IsNumeric(l.Type)):
		p.Text(l.text())
	case types.IsNested(l.Type):
		name, args := l.constructor()
		p.Text(name + "(" + strings.Join(lists.Map(args, SQL), ", ") + ")")
	default:
		p.Text(l.sql())
	}
}

// text is the value as a plan shows it.
func (l *Literal) text() string {
	switch {
	case types.AnyMap.Accepts(l.Type):
		return "map(" + heldText(l.Value, l.Type) + ")"
	case types.IsDatetime(l.Type), types.IsInterval(l.Type):
		return types.Format(l.Value, l.Type, l.Zone)
	}
	return heldText(l.Value, l.Type)
}

// heldText shows a value as it is held, so a date as a number of days.
func heldText(value any, t types.DataType) string {
	list := func(values Row, parts []types.StructField) string {
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = heldText(v, parts[i%len(parts)].Type)
		}
		return "[" + strings.Join(texts, ",") + "]"
	}
	switch parts := types.Parts(t); {
	case value == nil:
		return "null"
	case types.AnyMap.Accepts(t):
		return "keys: " + list(value.(types.Map).Keys, parts[:1]) + ", values: " + list(value.(types.Map).Values, parts[1:])
	case types.AnyStruct.Accepts(t) && len(parts) == 0:
		return "[empty row]"
	case types.IsNested(t):
		return list(value.(Row), parts)
	case t == types.Binary:
		return fmt.Sprintf("0x%X", value)
	case types.IsDecimal(t):
		return value.(types.Decimal).Scientific()
	case types.IsDatetime(t), types.IsInterval(t):
		t = types.Of(value)
	}
	return types.Format(value, t, nil)
}

// constructor returns the call that makes a nested value.
func (l *Literal) constructor() (name string, args []Expression) {
	add := func(value any, t types.DataType) { args = append(args, &Literal{Value: value, Type: t, Zone: l.Zone}) }
	switch t := l.Type.(type) {
	case types.ArrayType:
		for _, element := range l.Value.(Row) {
			add(element, t.Element)
		}
		return "ARRAY", args
	case types.MapType:
		entries := l.Value.(types.Map)
		for i, key := range entries.Keys {
			add(key, t.Key)
			add(entries.Values[i], t.Value)
		}
		return "MAP", args
	}
	for i, field := range types.Parts(l.Type) {
		add(field.Name, types.String)
		add(l.Value.(Row)[i], field.Type)
	}
	return "NAMED_STRUCT", args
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
	case types.Binary:
		return fmt.Sprintf("X'%X'", l.Value)
	case types.Date, types.Timestamp, types.TimestampNTZ, types.CalendarInterval:
		return l.Type.SQL() + " '" + text + "'"
	}
	if types.IsDecimal(l.Type) {
		return text + "BD"
	}
	return text
}
