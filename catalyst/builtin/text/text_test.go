package text_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// answer returns the values of a select list with a bar between them, or the class of its error.
func answer(ctx context.Context, session *catalyst.Session, list string) string {
	query, err := session.SQL(ctx, "SELECT "+list)
	if err != nil {
		return sqlerr.ClassOf(err)
	}
	rows, err := query.Collect()
	if err != nil {
		return sqlerr.ClassOf(err)
	}
	schema, _ := query.Schema()
	cells := make([]string, len(schema.Fields))
	for i, field := range schema.Fields {
		cells[i] = types.FormatResult(rows[0][i], field.Type, time.UTC)
	}
	return strings.Join(cells, "|")
}

type example struct{ why, list, want string }

func check(t *testing.T, examples []example) {
	t.Helper()
	session := catalyst.NewSession(catalyst.WithChecks())
	for _, e := range examples {
		assert.Equal(t, e.want, answer(t.Context(), session, e.list), e.why)
	}
}

func TestCornersAreAsInSpark(t *testing.T) {
	check(t, []example{
		{"the full mapping gives the first letter", "initcap('ßx ǆa  a-b (ab ΑΣ')", "Ssx ǅa  A-b (ab Ας"},
		{"only H and W leave like sounds joined", "soundex('bhb'), soundex('byb'), soundex('b-b b'), soundex('pfister')", "B000|B100|B110|P236"},
		{"no code without a first letter", "soundex(''), soundex('1a'), soundex('éa')", "|1a|éa"},
		{"the first mention counts", "translate('abca', 'aab', '123'), translate('a😀', '😀a', 'xyz')", "13c1|yx"},
		{"bad bytes stay as they are", "hex(reverse(string(x'8061')))", "6180"},
		{"each bad sequence is replaced", "hex(make_valid_utf8(x'8080')), hex(make_valid_utf8(x'F09F9841'))", "EFBFBDEFBFBD|EFBFBD41"},
		{"the start of a search", "locate('', 'abc', 9), locate('a', 'abc', 0), locate(NULL, NULL, NULL), locate('c', 'ééc', 2)", "1|0|0|3"},
		{"occurrences overlap", "substring_index('aaaa', 'aa', 2), substring_index('aaaa', 'aa', -2), substring_index('a.b.c', '.', -5)", "a|a|a.b.c"},
		{"positions outside the string", "overlay('abcdef', 'X', 0), overlay('abcdef', 'X', -2), overlay('abcdef', 'X', 9)", "Xabcdef|Xf|abcdefX"},
		{"loose Base64", "hex(unbase64('a b!c')), hex(unbase64('ab')), hex(unbase64('abc=='))", "69B7|69|69B7"},
		{"strict Base64", "hex(try_to_binary('ab ==', 'base64')), try_to_binary('abc= ', 'base64'), try_to_binary('ab=', 'base64')", "69|NULL|NULL"},
		{"lines of Base64", "length(base64(repeat('a', 57))), length(base64(repeat('a', 58)))", "76|82"},
		{"a mark chooses the byte order", "decode(x'FFFE6100', 'utf-16'), decode(x'FFFE000061000000', 'utf-32'), hex(decode(x'FEFF0061', 'utf-16be'))", "a|a|EFBBBF61"},
		{"half of a surrogate pair", "decode(x'D8000061', 'utf-16')", "MALFORMED_CHARACTER_CODING"},
		{"Java's escapes", "url_encode('a*~-_. é')", "a*%7E-_.+%C3%A9"},
		{"an authority that is no host", "parse_url('http://a_b/x', 'HOST'), parse_url('http://a_b/x', 'AUTHORITY'), parse_url('http://a.1b/', 'HOST')", "NULL|a_b|NULL"},
		{"an empty part is not an absent one", "parse_url('a/b?', 'QUERY'), parse_url('http://a', 'PATH'), parse_url('mailto:a@b?x=1', 'QUERY')", "||NULL"},
		{"a key is a regular expression", "parse_url('h://a?x=1&xy=2&y=%20', 'QUERY', 'y'), parse_url('h://a?x=1', 'QUERY', '.')", "%20|1"},
		{"no URLs", "try_parse_url('http://a/[', 'PATH'), try_parse_url('http://', 'PATH'), try_parse_url('1a:b', 'PATH'), try_parse_url('http://[x]/', 'PATH')", "NULL|NULL|NULL|NULL"},
		{"a double's exact value decides a tie", "format_number(2.5D, 0), format_number(0.15D, 1), format_number(-0.001, 1), format_number(1, -1)", "2|0.1|-0.0|NULL"},
		{"optional digits", "format_number(0.5, '#.##'), format_number(0.5, '.00'), format_number(5, '#.'), format_number(1234567, '#,##,##')", "0.5|.50|5.|1,23,45,67"},
		{"exponents", "format_number(12345, '0.00E0'), format_number(12345, '##0.0E00'), format_number(0.00012, '00.0E0')", "1.23E4|12.34E03|12.0E-5"},
		{"affixes", `format_number(5, "'#'0 x"), format_number(-5, 'x0'), format_number(5, '¤0'), format_number(double('-inf'), 1)`, "#5 x|-x5|$5|-∞"},
		{"flags for integers", "format_string('%05d %,d %+d %(d %#x %o %x %c', -4, 1234567, 5, -7, 255, 8, -1Y, 65)", "-0004 1,234,567 +5 (7) 0xff 10 ff A"},
		{"the shortest text rounds half up", "format_string('%.2f %.0f %#.0f %.20f', 0.125D, 2.5D, 2D, 0.1D)", "0.13 3 2. 0.10000000000000000000"},
		{"scientific notation", "format_string('%e %<g %g %.3E %g', 12345.678D, 1e-5, 0.00012345D, 0D)", "1.234568e+04 12345.7 1.00000e-05 1.235E-04 0.00000"},
		{"NULL is a word", "format_string('%d %.2f %b', NULL, NULL, NULL)", "null nu false"},
		{"a conversion for times", "format_string('%tY', 1000L)", "UNSUPPORTED_FEATURE"},
		{"a sign goes next to the digits", "to_char(-5, 'MI9,999'), to_char(0, 'S99.9'), to_char(-5, '$99PR'), to_char(-5, '99.MI')", "    -5|  +.0|<$ 5>| 5- "},
		{"digits that do not fit", "to_char(12345, '9,999'), to_char(1.55, '9.9'), to_char(5, '9,099')", "# ###|#.#|  005"},
		{"a currency after the point", "to_char(1, '.$9')", "INVALID_FORMAT.CUR_MUST_BEFORE_DEC"},
		{"a sign twice", "to_char(1, 'S9S')", "INVALID_FORMAT.WRONG_NUM_TOKEN"},
	})
}

func TestCornersWhereSparkIsWrong(t *testing.T) {
	check(t, []example{
		{"Spark adds the position and the length as ints", "overlay('abcdef', 'X', 2, 2147483647)", "aX"},
		{"Spark counts a character beyond U+FFFF twice", "regexp_instr('😀a', 'a'), mask('😀', 'X', 'x', 'n', 'o')", "2|o"},
		{"Spark fails on a digit where the format has none", "try_to_number('5', '.9')", "NULL"},
	})
}

func TestLargeResultsAreRefused(t *testing.T) {
	session := catalyst.NewSession()
	_, err := session.SQL(t.Context(), "SET spark.driver.memory = 1m")
	require.NoError(t, err)
	const half = "repeat('a', 600000)"
	for _, list := range []string{
		"repeat('ab', 600000)", "space(2000000)", "lpad('', 2000000)", "rpad(x'', 2000000)",
		half + " || " + half, "concat_ws(" + half + ", 1, 2, 3)", "overlay(" + half + ", " + half + ", 1, 0)",
		"replace(" + half + ", 'a', 'bb')", "regexp_replace(" + half + ", '.+', '$0$0')", "hex(" + half + ")", "encode(" + half + ", 'utf-32')",
		"split(" + half + ", '')", "split_part(" + half + ", 'a', 1)", "regexp_extract_all(" + half + ", 'a', 0)",
		"format_string('%999999999s', 1)", "format_string('%.999999999f', 1D)", "format_string('%s%<s%<s', " + half + ")",
		"array_repeat(1, 40000) || array_repeat(1, 40000)",
	} {
		assert.Equal(t, "EXCEED_LIMIT_LENGTH", answer(t.Context(), session, list), list)
	}
}

func TestLevenshteinStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	query, err := catalyst.NewSession().SQL(ctx, "SELECT levenshtein(repeat('a', 1000000), repeat('b', 1000000))")
	if err == nil {
		_, err = query.Collect()
	}
	require.ErrorIs(t, err, context.DeadlineExceeded)
}
