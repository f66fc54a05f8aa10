package documents

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/treekit/treekit/catalyst/types"
)

// dialect says which departures from JSON are read.
type dialect struct {
	singleQuotes, nonNumbers, comments, bareNames, leadingZeros, controlCharacters bool
}

// queryDialect is what the functions without options read.
var queryDialect = dialect{singleQuotes: true, controlCharacters: true}

// parse reads the first value of a text, and passes over what follows it.
func (d dialect) parse(text string) (gjson.Result, bool) {
	var first json.RawMessage
	ok := json.NewDecoder(strings.NewReader(text)).Decode(&first) == nil ||
		json.NewDecoder(strings.NewReader(looseToken().ReplaceAllStringFunc(text, d.standard))).Decode(&first) == nil
	return gjson.ParseBytes(first), ok
}

var looseToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//[^\n]*|/\*.*?\*/|[\pL_$][\pL\d_$]*\s*:|[+-]?[\w.]+(?:[+-]\d+)?`)
})

var (
	toDoubleQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`)
	escapeControls = strings.NewReplacer(controlEscapes()...)
	escapeString   = strings.NewReplacer(append(controlEscapes(), `"`, `\"`, `\`, `\\`)...)
)

func controlEscapes() []string {
	pairs := []string{"\b", `\b`, "\t", `\t`, "\n", `\n`, "\f", `\f`, "\r", `\r`}
	for c := range ' ' {
		pairs = append(pairs, string(c), fmt.Sprintf(`\u%04X`, c))
	}
	return pairs
}

// standard returns a token as JSON has it, if the dialect allows it.
func (d dialect) standard(token string) string {
	digits := strings.TrimPrefix(token, "-")
	switch _, isNonNumber := nonNumbers[token]; {
	case token[0] == '\'' && d.singleQuotes:
		return d.standard(`"` + toDoubleQuotes.Replace(token[1:len(token)-1]) + `"`)
	case token[0] == '"' && d.controlCharacters:
		return escapeControls.Replace(token)
	case token[0] == '/' && d.comments:
		return " "
	case strings.HasSuffix(token, ":") && d.bareNames:
		return quoted(strings.TrimRight(token, ": \t\r\n")) + ":"
	case isNonNumber && d.nonNumbers:
		return quoted(token)
	case digits[0] == '0' && d.leadingZeros:
		rest := strings.TrimLeft(digits, "0")
		if rest == "" || rest[0] < '0' || rest[0] > '9' {
			rest = "0" + rest
		}
		return token[:len(token)-len(digits)] + rest
	}
	return token
}

// nonNumbers maps the words for what is not a number to those that CAST reads.
var nonNumbers = map[string]string{
	"NaN": "NaN", "Infinity": "Infinity", "+Infinity": "Infinity", "+INF": "Infinity", "-Infinity": "-Infinity", "-INF": "-Infinity",
}

func quoted(text string) string { return `"` + escapeString.Replace(text) + `"` }

// compact writes a value again without spaces, and with each fraction as Java prints a double.
func compact(value gjson.Result) string {
	decoder, b := json.NewDecoder(strings.NewReader(value.Raw)), []byte(nil)
	decoder.UseNumber()
	for end := int64(0); ; end = decoder.InputOffset() {
		token, err := decoder.Token()
		if err != nil {
			return string(b)
		}
		if next := strings.TrimLeft(value.Raw[end:], " \t\r\n")[0]; next == ',' || next == ':' {
			b = append(b, next)
		}
		switch token := token.(type) {
		case string:
			b = append(b, quoted(token)...)
		case json.Number:
			b = append(b, compactNumber(string(token))...)
		case nil:
			b = append(b, "null"...)
		default:
			b = fmt.Append(b, token)
		}
	}
}

func compactNumber(text string) string {
	if !strings.ContainsAny(text, ".eE") {
		return text
	}
	f, _ := strconv.ParseFloat(text, 64) // infinite when out of range
	return floatText(f, types.Double)
}

// floatText puts NaN and the infinities in quotes.
func floatText(value any, t types.DataType) string {
	text := types.Format(value, t, nil)
	if _, isNonNumber := nonNumbers[text]; isNonNumber {
		return quoted(text)
	}
	return text
}

// textOf returns a string without its quotes, and any other value as JSON.
func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return compact(value)
}
