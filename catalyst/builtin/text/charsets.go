package text

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var charsets = []*function.Definition{
	encode,
	{
		Name: "decode", Signature: "(value any, second any, rest any...) any",
		Doc: "With two arguments, the string that bytes stand for in a character set. With more, the result that follows the first " +
			"search equal to the value, where NULL equals NULL, and else a last argument that has no partner.",
		Examples: [][2]string{{"decode(x'E9', 'ISO-8859-1'), decode(2, 1, 'one', 2, 'two', 'many')", "é\ttwo"}},
		Define: func(args function.Args, env environment) expression {
			if len(args) == 2 {
				return decode.Of(env, args...)
			}
			return chooseByValue(args[0], args[1:])
		},
	},
	{
		Name: "is_valid_utf8", Signature: "(s string) boolean", Nulls: function.StrictOrNull,
		Doc:      "Whether the bytes of a string are UTF-8.",
		Examples: [][2]string{{"is_valid_utf8(x'C3A9'), is_valid_utf8(x'C3')", "true\tfalse"}},
		Invokes:  "invoke({0}.isValid())",
		Eval:     function.Of1(utf8.ValidString),
	},
	{
		Name: "make_valid_utf8", Signature: "(s string) string", Nulls: function.StrictOrNull,
		Doc:      "A string with U+FFFD for each sequence of bytes that is not UTF-8.",
		Examples: [][2]string{{"hex(make_valid_utf8(x'41E282'))", "41EFBFBD"}},
		Invokes:  "invoke({0}.makeValid())",
		Eval:     function.Of1(mendUTF8),
	},
	{
		Name: "validate_utf8", Signature: "(s string) string", Nulls: function.StrictOrNull,
		Doc:      "A string as it is, or an error if its bytes are not UTF-8.",
		Examples: [][2]string{{"validate_utf8(x'C3A9')", "é"}},
		Invokes:  "static_invoke(ExpressionImplUtils.validateUTF8String({args}))",
		Eval:     orFailure(validateUTF8),
	},
	{
		Name: "try_validate_utf8", Signature: "(s string) string", Nulls: function.StrictOrNull,
		Doc:      "A string as it is, or NULL if its bytes are not UTF-8.",
		Examples: [][2]string{{"try_validate_utf8(x'C3')", "NULL"}},
		Invokes:  "static_invoke(ExpressionImplUtils.tryValidateUTF8String({args}))",
		Eval:     orNull(validateUTF8),
	},
}

var encode = &function.Definition{
	Name: "encode", Signature: "(s string, charset string) binary", Nulls: function.StrictOrNull,
	Doc:      "The bytes of a string in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
	Examples: [][2]string{{"hex(encode('é', 'UTF-16'))", "FEFF00E9"}},
	Invokes:  "static_invoke(Encode.encode({args}, false, false))",
	Eval:     withCharset(charset.encode),
}

var decode = &function.Definition{
	Name: "decode", Signature: "(bytes binary, charset string) string", Nulls: function.StrictOrNull,
	Invokes: "static_invoke(StringDecode.decode({args}, false, false))",
	Eval:    withCharset(charset.decode),
}

// chooseByValue makes a CASE of pairs of a search and a result, which a default may follow.
func chooseByValue(value expression, rest []expression) expression {
	var branches []expressions.Branch
	for ; len(rest) > 1; rest = rest[2:] {
		branches = append(branches, expressions.Branch{When: expressions.NewEqualNullSafe(value, rest[0]), Then: rest[1]})
	}
	if len(rest) == 0 {
		return expressions.NewCaseWhen(branches, expressions.Null(types.String))
	}
	return expressions.NewCaseWhen(branches, rest[0])
}

// mendUTF8 differs from strings.ToValidUTF8, which puts one character for a whole run of bad sequences.
func mendUTF8(s string) string {
	mended, _ := unicode.UTF8.NewDecoder().String(s) // it replaces what it cannot read
	return mended
}

func validateUTF8(s string) (string, error) {
	if !utf8.ValidString(s) {
		return "", sqlerr.New("INVALID_UTF8_STRING", "%.100q is not UTF-8", s)
	}
	return s, nil
}

type charset struct {
	encoding.Encoding
	highest rune
	// reversed is the other byte order, if a byte order mark can choose it.
	reversed encoding.Encoding
	// mark is written before all else.
	mark string
}

const byteOrderMark = "\uFEFF"

var (
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)

	charsetNamed = map[string]charset{
		"US-ASCII":   {Encoding: unicode.UTF8, highest: utf8.RuneSelf - 1},
		"ISO-8859-1": {Encoding: charmap.ISO8859_1},
		"UTF-8":      {Encoding: unicode.UTF8},
		"UTF-16":     {Encoding: utf16BE, reversed: utf16LE, mark: byteOrderMark},
		"UTF-16BE":   {Encoding: utf16BE},
		"UTF-16LE":   {Encoding: utf16LE},
		"UTF-32":     {Encoding: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), reversed: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	}
)

func withCharset(convert func(charset, string) (string, bool)) function.Eval {
	return function.Try2(func(env *environment, s, name string) (string, error) {
		set, known := charsetNamed[strings.ToUpper(name)]
		if !known {
			return "", sqlerr.New("INVALID_PARAMETER_VALUE.CHARSET", "the character set must be one of %s, not %.100q",
				strings.Join(slices.Sorted(maps.Keys(charsetNamed)), ", "), name)
		}
		if err := env.CheckSize(int64(len(s)), utf8.UTFMax); err != nil || s == "" {
			return "", err
		}
		converted, ok := convert(set, s)
		if !ok {
			return "", sqlerr.New("MALFORMED_CHARACTER_CODING", "%.100q does not fit the character set %s", s, name)
		}
		return converted, nil
	})
}

func (c charset) encode(s string) (string, bool) {
	encoded, err := c.NewEncoder().String(c.mark + mendUTF8(s))
	return encoded, err == nil && (c.highest == 0 || !strings.ContainsFunc(s, func(r rune) bool { return r > c.highest }))
}

// decode tells bad bytes by their not coming back, as a decoder replaces them in silence.
func (c charset) decode(bytes string) (string, bool) {
	if c.reversed != nil {
		for _, order := range []encoding.Encoding{c.Encoding, c.reversed} {
			mark, _ := order.NewEncoder().String(byteOrderMark)
			if rest, marked := strings.CutPrefix(bytes, mark); marked {
				return charset{Encoding: order}.decode(rest)
			}
		}
	}
	c.mark = ""
	decoded, err := c.NewDecoder().String(bytes)
	back, ok := c.encode(decoded)
	return decoded, err == nil && ok && back == bytes
}
