package documents

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/cells"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// csvCodec reads and writes one record. Spark's dialect is beyond encoding/csv: it escapes with a
// backslash, lets the quote and the separator be chosen, and keeps a cell with a stray quote as it stands.
type csvCodec struct {
	times
	*budget
	separator, quote, escape string
	null, empty              string
	quotesAll, infersDates   bool
	// A record is trimmed by default when it is written, and not when it is read.
	trimRead, trimWritten func(string) string
}

func newCSVCodec(o *settings) *csvCodec {
	trim := func(usually bool) func(string) string {
		left, right := o.flag(usually, "ignoreLeadingWhiteSpace"), o.flag(usually, "ignoreTrailingWhiteSpace")
		return func(cell string) string {
			if left {
				cell = strings.TrimLeftFunc(cell, isBlank)
			}
			if right {
				cell = strings.TrimRightFunc(cell, isBlank)
			}
			return cell
		}
	}
	c := &csvCodec{
		times: newTimes(o), budget: o.budget,
		separator: strings.ReplaceAll(o.text(",", "sep", "delimiter"), `\t`, "\t"),
		quote:     cmp.Or(o.text(`"`, "quote"), "\x00"), escape: cmp.Or(o.text(`\`, "escape"), "\x00"),
		null: o.text("", "nullValue"), empty: o.text(`""`, "emptyValue"),
		quotesAll: o.flag(false, "quoteAll"), infersDates: o.flag(true, "prefersDate"),
		trimRead: trim(false), trimWritten: trim(true),
	}
	if c.separator == "" {
		o.fail(sqlerr.New("INVALID_DELIMITER_VALUE.EMPTY_STRING", "the separator must not be empty"))
	}
	return c
}

func isBlank(r rune) bool { return r <= ' ' }

// split returns the first cells of a record.
func (c *csvCodec) split(record string, most int) (list []string) {
	for more := true; more && len(list) < most && c.spend(slotSize); {
		var cell string
		cell, record, more = c.cut(record)
		list = append(list, cell)
	}
	return list
}

// cut is strings.Cut at the first separator outside quotes.
func (c *csvCodec) cut(record string) (cell, rest string, more bool) {
	cell, rest, more = strings.Cut(record, c.separator)
	if !strings.HasPrefix(c.trimRead(cell), c.quote) {
		return c.trimRead(cell), rest, more
	}
	_, inside, _ := strings.Cut(record, c.quote)
	var unquoted strings.Builder
	for inside != "" {
		escaped, isEscape := strings.CutPrefix(inside, c.escape)
		after, isQuote := strings.CutPrefix(inside, c.quote)
		if isEscape && (strings.HasPrefix(escaped, c.quote) || strings.HasPrefix(escaped, c.escape)) {
			inside = escaped
		} else if isQuote {
			stray, rest, more := strings.Cut(after, c.separator)
			if strings.TrimFunc(stray, isBlank) != "" {
				return c.quote + unquoted.String() + c.quote + stray, rest, more
			}
			return unquoted.String(), rest, more
		}
		unquoted.WriteByte(inside[0])
		inside = inside[1:]
	}
	return unquoted.String(), "", false
}

func (c *csvCodec) read(text string, t types.DataType) (any, bool) {
	fields := types.Parts(t)
	list := c.split(text, len(fields)+1)
	row, whole := make(types.Row, len(fields)), len(list) == len(fields)
	for i, cell := range list[:min(len(list), len(fields))] {
		if cell != c.null && cell != "" {
			value, fits := c.convert(cell, fields[i].Type)
			row[i], whole = value, whole && fits
		}
	}
	return row, whole
}

// convert takes less than CAST does: no spaces around an integer, and no yes or 1 for true.
func (c *csvCodec) convert(cell string, t types.DataType) (any, bool) {
	if types.IsIntegral(t) && strings.ContainsFunc(cell, isBlank) ||
		t == types.Boolean && !strings.EqualFold(cell, "true") && !strings.EqualFold(cell, "false") {
		return nil, false
	}
	return c.parse(cell, t)
}

func (c *csvCodec) infer(text string) (types.DataType, error) {
	var fields []types.StructField
	for i, cell := range c.split(text, math.MaxInt) {
		fields = append(fields, types.StructField{Name: fmt.Sprint("_c", i), Type: c.typeOf(cell), Nullable: true})
	}
	return types.Struct(fields...), nil
}

func (c *csvCodec) typeOf(cell string) types.DataType {
	if cell == c.null || cell == "" || strings.Contains(cell, ",") {
		return types.String
	}
	for _, t := range []types.DataType{types.Integer, cells.NumberType(cell), types.Date, types.Timestamp, types.Boolean} {
		hasTime := c.readers[t] == nil && strings.ContainsAny(cell, " T")
		if _, fits := c.convert(cell, t); fits && (t != types.Date || c.infersDates && !hasTime) {
			return t
		}
	}
	return types.String
}

func (c *csvCodec) write(value any, t types.DataType) (string, error) {
	var record []string
	for i, field := range types.Parts(t) {
		v, cell := value.(types.Row)[i], c.null
		if v != nil {
			text, err := c.text(v, field.Type)
			if err != nil {
				return "", err
			}
			cell = c.trimWritten(text)
		}
		switch {
		case v != nil && cell == "":
			cell = c.empty
		case c.quotesAll, strings.Contains(cell, c.separator), strings.ContainsAny(cell, c.quote+"\r\n"), i == 0 && strings.HasPrefix(cell, "#"):
			cell = c.quote + strings.NewReplacer(c.quote, c.escape+c.quote, c.escape, c.escape+c.escape).Replace(cell) + c.quote
		}
		if !c.spend(len(cell) + len(c.separator)) {
			break
		}
		record = append(record, cell)
	}
	return strings.Join(record, c.separator), nil
}

// text writes bytes in hexadecimal, and leaves out the NULLs of a nested value.
func (c *csvCodec) text(value any, t types.DataType) (_ string, err error) {
	if t == types.Binary {
		return fmt.Sprintf("[% X]", value), nil
	}
	if !types.IsNested(t) {
		return c.format(value, t)
	}
	parts, items := types.Parts(t), []string(nil)
	item := func(value any, t types.DataType) string {
		if value == nil || err != nil {
			return ""
		}
		var text string
		if text, err = c.text(value, t); !types.IsNested(t) && !c.spend(len(text)) {
			err = c.check()
		}
		return " " + text
	}
	entries, isMap := value.(types.Map)
	for i, key := range entries.Keys {
		items = append(items, item(key, parts[0].Type)+" ->"+item(entries.Values[i], parts[1].Type))
	}
	if !isMap {
		for i, v := range value.(types.Row) {
			items = append(items, item(v, parts[min(i, len(parts)-1)].Type))
		}
	}
	joined := strings.TrimPrefix(strings.Join(items, ","), " ")
	if types.AnyArray.Accepts(t) {
		return "[" + joined + "]", err
	}
	return "{" + joined + "}", err
}
