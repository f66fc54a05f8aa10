package expressions

import (
	"errors"
	"time"

	"github.com/treekit/treekit/catalyst/internal/datepattern"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// DateFormat prints the timestamp Left by the pattern Right, such as yyyy-MM-dd.
type DateFormat struct {
	Binary
	zoned
}

// IsTotal marks the node as [Total].
func (*DateFormat) IsTotal() {}

// NewDateFormat returns date_format(timestamp, pattern).
func NewDateFormat(timestamp, pattern Expression, env Env) *DateFormat {
	return &DateFormat{Binary{Left: timestamp, Right: pattern}, zonedIn(env)}
}

// DataType is string.
func (*DateFormat) DataType() types.DataType { return types.String }

// InputTypes is a timestamp and a string.
func (*DateFormat) InputTypes() []types.Expected {
	return []types.Expected{types.Timestamp, types.String}
}

// Print writes date_format(timestamp, pattern, Some(UTC)).
func (d *DateFormat) Print(p *Printer) { d.call(p, "date_format", d.Left, d.Right) }

// Compile prints in the session's zone.
func (d *DateFormat) Compile(c *Compiler) Evaluator {
	compile := datePatterns(c, d.Right, datepattern.ForFormatting)
	return TryLift2(c, d.Left, d.Right, func(micros int64, pattern string) (string, error) {
		compiled, err := compile(pattern)
		if err != nil {
			return "", err
		}
		text, err := compiled.Format(types.TimeOfTimestamp(micros, c.Zone))
		if err != nil {
			return "", sqlerr.Unsupported(nil, "printing %v", err)
		}
		return text, nil
	})
}

type datePatternCompiler = func(pattern string) (*datepattern.Pattern, error)

// datePatterns compiles the values of a pattern argument. A bad constant fails at once, rows or no rows.
func datePatterns(c *Compiler, arg Expression, compile datePatternCompiler) datePatternCompiler {
	remembered := rememberLast(func(pattern string) (*datepattern.Pattern, error) {
		compiled, err := compile(pattern)
		if err != nil {
			return nil, badDatePattern(pattern, err)
		}
		return compiled, nil
	})
	if pattern, _ := c.Constant(arg); pattern != nil {
		if _, err := remembered(pattern.(string)); err != nil {
			c.Fail(err)
		}
	}
	return remembered
}

func badDatePattern(pattern string, err error) error {
	class := "INVALID_DATETIME_PATTERN.WITH_SUGGESTION"
	switch {
	case errors.Is(err, datepattern.ErrRetired):
		class = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"
	case errors.Is(err, datepattern.ErrWeekBased):
		class = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN"
	case errors.Is(err, datepattern.ErrIllegal):
		class = "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER"
	}
	return sqlerr.New(class, "bad datetime pattern %q: %w", pattern, err)
}

// ParseDatetime is to_date or to_timestamp. It stands for a cast or, given a pattern, for GetTimestamp.
type ParseDatetime struct {
	Node
	zoned
	// Pattern may be nil.
	Source, Pattern Expression
	// To is Date or Timestamp.
	To types.DataType `tree:"-"`
}

// NewParseDatetime returns to_date or to_timestamp of the source. The pattern may be nil.
func NewParseDatetime(to types.DataType, source, pattern Expression, env Env) *ParseDatetime {
	return &ParseDatetime{zoned: zonedIn(env), Source: source, Pattern: pattern, To: to}
}

// DataType returns To.
func (d *ParseDatetime) DataType() types.DataType { return d.To }

// InputTypes is a string, a date or a timestamp, and then a string. To a timestamp, a number is seconds.
func (d *ParseDatetime) InputTypes() []types.Expected {
	source := types.OneOf{types.String, types.Date, types.Timestamp}
	if d.To == types.Timestamp && d.Pattern == nil {
		source = append(source, types.Numeric)
	}
	return []types.Expected{source, types.String}
}

// PrettyName is to_date or to_timestamp.
func (d *ParseDatetime) PrettyName() string { return "to_" + d.To.String() }

// Print writes to_date(source, Some(pattern), Some(UTC), true), where true stands for ANSI mode.
func (d *ParseDatetime) Print(p *Printer) {
	switch {
	case p.IsPlan():
		p.Printf("%v(%v, ", d.PrettyName(), d.Source)
		p.writeOption(d.Pattern)
		if d.To == types.Timestamp {
			p.Text(", TimestampType")
		}
		p.Printf(", Some(%v), true)", d.ZoneID)
	case d.Pattern == nil:
		p.Call(d.PrettyName(), d.Source)
	default:
		p.Call(d.PrettyName(), d.Source, d.Pattern)
	}
}

// Replacement is a cast, a GetTimestamp, or both.
func (d *ParseDatetime) Replacement() Expression {
	if d.Pattern == nil {
		return NewCast(d.Source, d.To)
	}
	parsed := &GetTimestamp{zoned: d.zoned, Source: d.Source, Pattern: d.Pattern, Lenient: "try_" + d.PrettyName()}
	return CastIfNeeded(parsed, d.To)
}

// GetTimestamp reads a string by a pattern. A date or a timestamp needs no reading, and passes through.
type GetTimestamp struct {
	Node
	zoned
	Source, Pattern Expression
	// Lenient names the function of Spark's that gives NULL where this one fails. It only prints.
	Lenient string
}

// IsTotal marks the node as [Total].
func (*GetTimestamp) IsTotal() {}

// DataType is timestamp.
func (*GetTimestamp) DataType() types.DataType { return types.Timestamp }

// Print writes every field of Spark's node.
func (g *GetTimestamp) Print(p *Printer) {
	if p.IsPlan() {
		p.Printf("gettimestamp(%v, %v, TimestampType, %v, Some(%v), true)", g.Source, g.Pattern, g.Lenient, g.ZoneID)
	} else {
		p.Call("gettimestamp", g.Source, g.Pattern)
	}
}

// Compile reads in the session's zone, unless the text names another.
func (g *GetTimestamp) Compile(c *Compiler) Evaluator {
	if g.Source.DataType() != types.String {
		return c.Compile(CastIfNeeded(g.Source, types.Timestamp))
	}
	compile := datePatterns(c, g.Pattern, datepattern.ForParsing)
	return TryLift2(c, g.Source, g.Pattern, func(text, pattern string) (int64, error) {
		compiled, err := compile(pattern)
		if err != nil {
			return 0, err
		}
		reading, zone, err := compiled.Parse(text, c.Zone)
		if errors.Is(err, datepattern.ErrZoneName) {
			return 0, sqlerr.Unsupported(nil, "reading %v", err)
		}
		if err != nil {
			return 0, sqlerr.New("CANNOT_PARSE_TIMESTAMP", "cannot read %q as %q: %w", text, pattern, err)
		}
		return checkedTimestamp(types.InZone(reading, zone))
	})
}

// CurrentTime is current_date or current_timestamp. The optimizer replaces each with a literal, so that
// all of a query's agree.
type CurrentTime struct {
	Node
	zoned
	// Type is Date or Timestamp.
	Type types.DataType `tree:"-"`
}

// IsTotal marks the node as [Total].
func (*CurrentTime) IsTotal() {}

// NewCurrentTime returns the present as a date or a timestamp.
func NewCurrentTime(t types.DataType, env Env) *CurrentTime {
	return &CurrentTime{zoned: zonedIn(env), Type: t}
}

// DataType returns Type.
func (n *CurrentTime) DataType() types.DataType { return n.Type }

// Foldable is true.
func (*CurrentTime) Foldable() bool { return true }

// Print writes current_date(Some(UTC)), current_timestamp() or now().
func (n *CurrentTime) Print(p *Printer) {
	if n.Type == types.Date && p.IsPlan() {
		p.Printf("current_date(Some(%v))", n.ZoneID)
	} else {
		p.Call(CalledAs(n, "current_"+n.Type.String()))
	}
}

// At returns the node's value when the present is now.
func (n *CurrentTime) At(now time.Time, zone *time.Location) *Literal {
	if n.Type == types.Date {
		return NewLiteral(types.DateOf(now.In(zone)), types.Date)
	}
	return &Literal{Value: now.UnixMicro(), Type: types.Timestamp, Zone: zone}
}

// Compile reads the clock once.
func (n *CurrentTime) Compile(c *Compiler) Evaluator { return c.Compile(n.At(time.Now(), c.Zone)) }
