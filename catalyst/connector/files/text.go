package files

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/treekit/treekit/catalyst/internal/cells"
	"github.com/treekit/treekit/catalyst/internal/datepattern"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

const (
	notUTF8 = "the text is not UTF-8; name its encoding, as in OPTIONS (encoding 'windows-1252')"
	hasNUL  = "the text holds a NUL byte; if it is UTF-16, say so with OPTIONS (encoding 'UTF-16LE')"
)

// textFormat is what CSV and JSON share: how bytes become text, and text becomes values.
type textFormat struct {
	encoding              encoding.Encoding
	zone                  *time.Location
	dateForm, instantForm *datepattern.Pattern // nil for the forms that CAST reads
}

func newTextFormat(opts *options) textFormat {
	f := textFormat{encoding: encoding.Nop, zone: opts.zone}
	// UTF-8 is not decoded, since the decoder would hide bad bytes behind U+FFFD.
	if named, err := htmlindex.Get(opts.text("utf-8", "encoding", "charset")); err != nil {
		opts.refuse("encoding", "a name such as UTF-8, UTF-16LE or windows-1252")
	} else if named != unicode.UTF8 {
		f.encoding = named
	}
	if name, ok := opts.lookup("timeZone"); ok {
		if f.zone, ok = types.ParseZone(name); !ok {
			opts.refuse("timeZone", "a region such as Europe/Paris or an offset such as +02:00")
		}
	}
	f.dateForm, f.instantForm = patternOption(opts, "dateFormat"), patternOption(opts, "timestampFormat")
	opts.choice("mode", "FAILFAST")
	opts.flag("multiLine") // A record may always span lines.
	return f
}

func patternOption(opts *options, name string) *datepattern.Pattern {
	text, ok := opts.lookup(name)
	if !ok {
		return nil
	}
	pattern, err := datepattern.ForParsing(text)
	if err != nil {
		opts.refuse(name, fmt.Sprintf("a pattern such as dd/MM/yyyy: %v", err))
	}
	return pattern
}

// withText calls use with a file's text. A byte order mark overrides the encoding.
func (f textFormat) withText(path string, use func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer file.Close()
	var data io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if data, err = gzip.NewReader(file); err != nil {
			return unreadable(path, err)
		}
	}
	return use(transform.NewReader(data, unicode.BOMOverride(f.encoding.NewDecoder())))
}

// Without a pattern, dates are held to ISO 8601. CAST takes more: it would read the
// number 2024 as a date, and 10:30 as a time of today.
var isoDatetime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*[+-]?\d{4,}-\d\d?-\d\d?([ T]+\S|\s*$)`)
})

func beginsWithDate(text string) bool {
	usual := len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-' // whose digits CAST checks
	return usual || isoDatetime().MatchString(text)
}

// parse reads text as a value of a type.
func (f textFormat) parse(text string, t types.DataType) (any, error) {
	switch {
	case t == types.Date && f.dateForm != nil:
		date, err := cells.ParseTime(text, f.dateForm, t, time.UTC)
		return date, mismatch(err, text, "dateFormat")
	case t == types.Timestamp && f.instantForm != nil:
		instant, err := cells.ParseTime(text, f.instantForm, t, f.zone)
		return instant, mismatch(err, text, "timestampFormat")
	case types.IsDatetime(t) && !beginsWithDate(text):
		return nil, fmt.Errorf("%.80q does not begin like 2024-01-31; describe it with the option %sFormat", text, t)
	}
	value, err := types.Parse(text, t, f.zone)
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok {
		return nil, errors.New(fault.Message)
	}
	return value, err
}

func mismatch(err error, text, option string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%.80q does not fit the option %s", text, option)
}

// inferredField makes a column that held only NULLs a string.
func inferredField(name string, t types.DataType) types.StructField {
	return types.StructField{Name: name, Type: cmp.Or[types.DataType](t, types.String), Nullable: true}
}
