package files

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// options hands out a source's options by name. It remembers its first complaint
// and the names that were asked for, so that finish can refuse the rest.
type options struct {
	format string
	zone   *time.Location
	values map[string]string // by lower-case name
	known  []string
	err    error
}

func newOptions(source Source) *options {
	o := &options{format: source.Format, zone: cmp.Or(source.Zone, time.Local), values: map[string]string{}}
	for name, value := range source.Options {
		o.values[strings.ToLower(name)] = value
	}
	o.lookup("compression") // It concerns writing; a reader goes by the file.
	return o
}

// lookup takes the synonyms for one option.
func (o *options) lookup(names ...string) (string, bool) {
	o.known = append(o.known, names...)
	for _, name := range names {
		if value, ok := o.values[strings.ToLower(name)]; ok {
			return value, true
		}
	}
	return "", false
}

func (o *options) text(usual string, names ...string) string {
	if value, ok := o.lookup(names...); ok {
		return value
	}
	return usual
}

// choice returns one of the allowed values. The first is the default.
func (o *options) choice(name string, allowed ...string) string {
	value := o.text(allowed[0], name)
	for _, choice := range allowed {
		if strings.EqualFold(choice, value) {
			return choice
		}
	}
	o.refuse(name, strings.Join(allowed, " or "))
	return allowed[0]
}

// flag is false unless it is set.
func (o *options) flag(name string) bool { return o.choice(name, "false", "true") == "true" }

// char returns one character, or 0 if the option is absent or empty.
func (o *options) char(names ...string) rune {
	value := strings.ReplaceAll(o.text("", names...), `\t`, "\t")
	r, size := utf8.DecodeRuneInString(value)
	if size == 0 {
		return 0
	}
	if size < len(value) || r == utf8.RuneError || strings.ContainsRune("\"\r\n", r) {
		o.refuse(names[0], "one character other than a quote or a line break")
	}
	return r
}

func (o *options) refuse(name, wanted string) {
	if o.err == nil {
		o.err = sqlerr.New("INVALID_OPTIONS", "the option %s takes %s", name, wanted)
	}
}

// finish returns the first complaint. An option that no reader asked for is one,
// since to ignore it might be to misread the files.
func (o *options) finish() error {
	for _, name := range slices.Sorted(maps.Keys(o.values)) {
		if !slices.ContainsFunc(o.known, func(known string) bool { return strings.EqualFold(known, name) }) {
			err := sqlerr.Unsupported(nil, "the %s option %s", o.format, name)
			err.Message += sqlerr.DidYouMean(name, o.known)
			return err
		}
	}
	return o.err
}
