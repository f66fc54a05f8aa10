package files

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/treekit/treekit/catalyst/internal/cells"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
)

type csvFormat struct {
	textFormat
	separator, comment      rune // 0 if not given
	null                    string
	header, inferTypes      bool
	trimLeft, trimRight     bool
	trimLeftGiven           bool
	backslashes, lazyQuotes bool
	// enforceSchema is "true", "false", or empty if not given.
	enforceSchema string
}

func newCSV(opts *options) format {
	opts.choice("quote", `"`)
	_, trimLeftGiven := opts.lookup("ignoreLeadingWhiteSpace")
	return &csvFormat{
		textFormat:    newTextFormat(opts),
		separator:     opts.char("sep", "delimiter"),
		comment:       opts.char("comment"),
		null:          opts.text("", "nullValue"),
		header:        opts.flag("header"),
		inferTypes:    opts.flag("inferSchema"),
		trimLeft:      opts.flag("ignoreLeadingWhiteSpace"),
		trimLeftGiven: trimLeftGiven,
		trimRight:     opts.flag("ignoreTrailingWhiteSpace"),
		backslashes:   opts.choice("escape", `\`, `"`) == `\`,
		lazyQuotes:    opts.choice("unescapedQuoteHandling", "RAISE_ERROR", "STOP_AT_CLOSING_QUOTE") != "RAISE_ERROR",
		enforceSchema: opts.choice("enforceSchema", "", "true", "false"),
	}
}

// A csvRecord is valid until the next one is read.
type csvRecord struct {
	path     string
	line     int
	fields   []string
	isHeader bool
}

func (r csvRecord) malformed(format string, args ...any) error {
	return malformed(r.path, r.line, format, args...)
}

// records calls visit with each record of a file that is not blank.
func (f *csvFormat) records(path string, visit func(csvRecord) error) error {
	return f.withText(path, func(text io.Reader) error {
		reader := f.newReader(text)
		for first := true; ; {
			fields, err := reader.Read()
			if err != nil {
				return f.readFailure(path, err)
			}
			if len(fields) == 1 && strings.TrimSpace(fields[0]) == "" && fields[0] != "" {
				continue
			}
			record := csvRecord{path: path, fields: fields, isHeader: first && f.header}
			record.line, _ = reader.FieldPos(0)
			if err = f.clean(record); err == nil && first {
				err = f.checkFirst(record)
			}
			if err == nil {
				err = visit(record)
			}
			if err != nil {
				return err
			}
			first = false
		}
	})
}

func (f *csvFormat) newReader(text io.Reader) *csv.Reader {
	separator := cmp.Or(f.separator, ',')
	if f.backslashes {
		text = transform.NewReader(text, &quoteUnescaper{separator: separator})
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.Comment, reader.LazyQuotes = separator, f.comment, f.lazyQuotes
	reader.TrimLeadingSpace = f.trimLeft && !unicode.IsSpace(separator)
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	return reader
}

func (f *csvFormat) readFailure(path string, err error) error {
	syntax, ok := errors.AsType[*csv.ParseError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case !ok:
		return unreadable(path, err)
	}
	return malformed(path, syntax.StartLine,
		"%w; check the options sep, escape, ignoreLeadingWhiteSpace and unescapedQuoteHandling", syntax.Err)
}

// clean checks the encoding of a record's fields, and trims them as the options ask.
func (f *csvFormat) clean(r csvRecord) error {
	for i, field := range r.fields {
		switch {
		case !utf8.ValidString(field):
			return r.malformed(notUTF8)
		case strings.Contains(field, "\x00"):
			return r.malformed(hasNUL)
		case i == 0 && strings.HasPrefix(field, "\uFEFF"):
			return r.malformed("a byte order mark shows that a second file starts here; keep the files apart, in one folder")
		case f.trimLeft:
			field = strings.TrimLeft(field, " \t")
		}
		if f.trimRight {
			field = strings.TrimRight(field, " \t")
		}
		r.fields[i] = field
	}
	return nil
}

// checkFirst refuses a file whose first record shows that it would be misread whole.
func (f *csvFormat) checkFirst(r csvRecord) error {
	rest := r.fields[1:]
	switch other := strings.IndexAny(r.fields[0], ";\t|"); {
	case slices.ContainsFunc(r.fields, func(field string) bool { return strings.Contains(field, "\r") }):
		return r.malformed("lines end in CR alone; save the file with LF or CRLF")
	case len(rest) < 2 && strings.HasPrefix(r.fields[0], "sep=") && len(strings.Join(r.fields, ",")) == len("sep=;"):
		return r.malformed("this line names the separator for Excel; remove it, and set the option sep")
	case other >= 0 && f.separator == 0 && len(rest) == 0:
		return r.malformed("fields seem to be separated by %q, not by commas; set the option sep", r.fields[0][other])
	case !r.isHeader || len(rest) == 0:
	case !f.trimLeftGiven && lists.Every(rest, func(name string) bool { return strings.HasPrefix(name, " ") }):
		return r.malformed("a space follows each separator; set the option ignoreLeadingWhiteSpace to true or false")
	case len(rest) > 1 && lists.Every(rest, func(name string) bool { return name == "" }):
		return r.malformed("%.80q seems to be a title, not the header; remove the lines above the header", r.fields[0])
	}
	return nil
}

func checkWidth(r csvRecord, width int) error {
	if len(r.fields) == width {
		return nil
	}
	return r.malformed("the table has %d columns, and this record has %d: %.40q", width, len(r.fields), r.fields[:min(len(r.fields), 10)])
}

func (f *csvFormat) isNull(text string) bool { return text == "" || text == f.null }

func (f *csvFormat) read(path string, fields []types.StructField, columns []int, emit func(types.Row) error) error {
	return f.records(path, func(r csvRecord) error {
		if err := checkWidth(r, len(fields)); err != nil {
			return err
		}
		if r.isHeader {
			return f.checkHeader(r, fields)
		}
		row := make(types.Row, len(columns))
		for i, column := range columns {
			text, field := r.fields[column], fields[column]
			if f.isNull(text) || field.Type != types.String && strings.TrimSpace(text) == "" {
				continue
			}
			var err error
			if row[i], err = f.parse(text, field.Type); err != nil {
				return r.malformed("column %s: %w", types.Quote(field.Name), err)
			}
		}
		return emit(row)
	})
}

// checkHeader compares a header with the schema. Columns go by position, as in Spark, so
// other names are fine; but by default a column's own name in the wrong place is not.
func (f *csvFormat) checkHeader(r csvRecord, fields []types.StructField) error {
	if f.enforceSchema == "true" {
		return nil
	}
	declared := make(map[string]bool, len(fields))
	for _, field := range fields {
		declared[strings.ToLower(field.Name)] = true
	}
	for i, name := range f.columnNames(r) {
		if !strings.EqualFold(name, fields[i].Name) && (f.enforceSchema == "false" || declared[strings.ToLower(name)]) {
			return r.malformed("field %d of the header is %q, where the table has %s; with the option enforceSchema true, columns go by position",
				i+1, name, types.Quote(fields[i].Name))
		}
	}
	return nil
}

// columnNames names columns as Spark does: by position if they have no name, and with it if they share one.
func (f *csvFormat) columnNames(r csvRecord) []string {
	uses := map[string]int{}
	for _, name := range r.fields {
		uses[strings.ToLower(name)]++
	}
	names := slices.Clone(r.fields)
	for i, name := range names {
		if !r.isHeader || f.isNull(name) {
			names[i] = fmt.Sprint("_c", i)
		} else if uses[strings.ToLower(name)] > 1 {
			names[i] = fmt.Sprint(name, i)
		}
	}
	return names
}

func (f *csvFormat) infer(ctx context.Context, paths []string) ([]types.StructField, error) {
	var (
		names []string
		found []types.DataType
	)
	visit := func(r csvRecord) error {
		if names == nil {
			names, found = f.columnNames(r), make([]types.DataType, len(r.fields))
		}
		if !f.inferTypes {
			return errStopped
		}
		if err := checkWidth(r, len(names)); err != nil || r.isHeader {
			return err
		}
		for i, text := range r.fields {
			if found[i] != types.String && !f.isNull(text) {
				found[i] = cells.MergeTypes(found[i], f.typeOf(text))
			}
		}
		return ctx.Err()
	}
	for _, path := range paths {
		if err := f.records(path, visit); errors.Is(err, errStopped) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	fields := make([]types.StructField, len(names))
	for i, name := range names {
		fields[i] = inferredField(name, found[i])
	}
	return fields, nil
}

// typeOf returns the first type that reads text, in Spark's order.
func (f *csvFormat) typeOf(text string) types.DataType {
	reads := func(t types.DataType) bool {
		_, err := f.parse(text, t)
		return err == nil
	}
	if _, err := strconv.ParseInt(text, 10, 32); err == nil {
		return types.Integer
	}
	switch trimmed := strings.TrimSpace(text); {
	case slices.Contains([]string{"NaN", "Inf", "inf", "Infinity"}, strings.TrimPrefix(trimmed, "-")):
		return types.Double
	case strings.Trim(trimmed, "+-.0123456789eE") == "" && isNumber(trimmed):
		return cells.NumberType(text)
	case (f.dateForm != nil || !strings.ContainsAny(trimmed, " T")) && reads(types.Date):
		return types.Date
	case reads(types.Timestamp):
		return types.Timestamp
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return types.Boolean
	}
	return types.String
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}
