package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

// The functions that the optimizer knows.
var (
	Upper = &function.Definition{
		Name: "upper", Aliases: []string{"ucase"}, Signature: "(s string) string", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "A string in upper case.",
		Examples: [][2]string{{"upper('Straße')", "STRASSE"}},
		Eval:     changeCase(cases.Upper),
	}
	Lower = &function.Definition{
		Name: "lower", Aliases: []string{"lcase"}, Signature: "(s string) string", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "A string in lower case.",
		Examples: [][2]string{{"lower('ΟΔΟΣ')", "οδος"}},
		Eval:     changeCase(cases.Lower),
	}
	Length = &function.Definition{
		Name: "length", Aliases: []string{"len", "char_length", "character_length"}, Signature: "(s string|binary) int",
		Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The number of characters in a string, or of bytes in a binary.",
		Examples: [][2]string{{"length('café'), length(binary('café'))", "4\t5"}},
		Eval: byUnit(func(u unit) function.Eval {
			return function.Of1(func(s string) int32 { return int32(u.count(s)) })
		}),
	}
)

var characters = []*function.Definition{
	Upper, Lower, Length,
	{
		Name: "octet_length", Signature: "(s string|binary) int", Nulls: function.Strict,
		Doc:      "The number of bytes.",
		Examples: [][2]string{{"octet_length('café')", "5"}},
		Eval:     function.Of1(func(s string) int32 { return int32(len(s)) }),
	},
	{
		Name: "bit_length", Signature: "(s string|binary) int", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The number of bits.",
		Examples: [][2]string{{"bit_length('café')", "40"}},
		Eval:     function.Of1(func(s string) int32 { return int32(8 * len(s)) }),
	},
	{
		Name: "initcap", Signature: "(s string) string", Nulls: function.Strict,
		Doc:      "A string in lower case, but for its first character and each that follows a space.",
		Examples: [][2]string{{"initcap('the NORTH-WEST wind')", "The North-west Wind"}},
		Eval:     capitalize,
	},
	{
		Name: "ascii", Signature: "(s string) int", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The code point of the first character, or 0 if there is none.",
		Examples: [][2]string{{"ascii('€5'), ascii('')", "8364\t0"}},
		Eval: function.Of1(func(s string) int32 {
			for _, r := range s {
				return r
			}
			return 0
		}),
	},
	{
		Name: "chr", Aliases: []string{"char"}, Signature: "(code bigint) string", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The character whose code point is the number modulo 256. A negative number gives the empty string.",
		Examples: [][2]string{{"chr(233), chr(256 + 66)", "é\tB"}},
		Eval: function.Of1(func(code int64) string {
			if code < 0 {
				return ""
			}
			return string(rune(code % 256))
		}),
	},
	{
		Name: "reverse", Signature: "(value T:string|array) T", Nulls: function.Strict,
		Doc:      "The characters of a string, or the elements of an array, from the last to the first.",
		Examples: [][2]string{{"reverse('drawer'), reverse(array(1, NULL, 3))", "reward\t[3,null,1]"}},
		Eval:     function.Of1(reverse),
	},
	{
		Name: "translate", Signature: "(s string, from string, to string) string", Nulls: function.Strict,
		Doc:      "Replaces each character of from with the one at its place in to, or with nothing if to is too short.",
		Examples: [][2]string{{"translate('2024/05/06!', '/!', '-')", "2024-05-06"}},
		Eval:     function.Of3(translate),
	},
	{
		Name: "mask", Traits: function.ExactTypes | function.NamedArguments,
		Signature: "(str string, upperChar const string = 'X', lowerChar const string = 'x', digitChar const string = 'n', " +
			"otherChar const string = NULL) string",
		Doc:      "Replaces upper-case letters, lower-case letters, digits and other characters, each with one character. NULL keeps a kind as it is.",
		Examples: [][2]string{{"mask('Flat 4b'), mask('Flat 4b', NULL, '*', '#', '_')", "Xxxx nx\tF***_#*"}},
		Check:    checkMasks,
		Eval:     function.Lenient(mask),
	},
	{
		Name: "quote", Signature: "(s string) string", Nulls: function.StrictOrNull,
		Doc:      "A string in single quotes, with a backslash before each one inside it.",
		Examples: [][2]string{{`quote("o'clock")`, `'o\'clock'`}},
		Invokes:  "static_invoke(ExpressionImplUtils.quote({args}))",
		Eval:     growing(2, func(s string) string { return "'" + strings.ReplaceAll(s, "'", `\'`) + "'" }),
	},
	{
		Name: "soundex", Signature: "(s string) string", Nulls: function.Strict, Traits: function.ExactTypes,
		Doc:      "The American Soundex code of a name. A string that starts with no English letter stays as it is.",
		Examples: [][2]string{{"soundex('Lovelace'), soundex('Ashcraft')", "L142\tA261"}},
		Eval:     function.Of1(soundex),
	},
	{
		Name: "luhn_check", Signature: "(digits string) boolean", Nulls: function.StrictOrNull,
		Doc:      "Whether a string is all digits, and ends in their Luhn check digit.",
		Examples: [][2]string{{"luhn_check('1230'), luhn_check('1231')", "true\tfalse"}},
		Invokes:  "static_invoke(ExpressionImplUtils.isLuhnNumber({args}))",
		Eval:     function.Of1(passesLuhn),
	},
}

// changeCase gives each evaluator a Caser of its own, as one has state.
func changeCase(caser func(language.Tag, ...cases.Option) cases.Caser) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		return expressions.Lift1(c, args[0], caser(language.Und).String)
	}
}

func capitalize(c *expressions.Compiler, args function.Args) expressions.Evaluator {
	lower, title := cases.Lower(language.Und), cases.Title(language.Und)
	return expressions.Lift1(c, args[0], func(s string) string {
		var out strings.Builder
		for word := range strings.SplitAfterSeq(lower.String(s), " ") {
			first := firstRunes(word, 1)
			out.WriteString(title.String(first) + word[len(first):])
		}
		return out.String()
	})
}

func reverse(value any) any {
	if s, ok := value.(string); ok {
		reversed := make([]byte, 0, len(s))
		for s != "" {
			_, width := utf8.DecodeLastRuneInString(s)
			reversed, s = append(reversed, s[len(s)-width:]...), s[:len(s)-width]
		}
		return string(reversed)
	}
	elements := slices.Clone(value.(types.Row))
	slices.Reverse(elements)
	return elements
}

func translate(s, from, to string) string {
	const dropped = -1
	targets, table := []rune(to), map[rune]rune{}
	for i, r := range slices.Backward([]rune(from)) { // so that the first mention of a character counts
		if table[r] = dropped; i < len(targets) && targets[i] != 0 {
			table[r] = targets[i]
		}
	}
	return strings.Map(func(r rune) rune {
		if target, ok := table[r]; ok {
			return target
		}
		return r
	}, s)
}

func checkMasks(args function.Args) *expressions.Mismatch {
	for _, arg := range args[1:] {
		if text, ok := constantText(arg, environment{}); ok && utf8.RuneCountInString(text) != 1 {
			return expressions.Mismatchf("INPUT_SIZE_NOT_ONE", "a mask must be one character, not %q", text)
		}
	}
	return nil
}

func mask(_ *environment, v []any) (any, error) {
	if v[0] == nil {
		return v[0], nil
	}
	return strings.Map(func(r rune) rune {
		with := v[4]
		switch {
		case unicode.IsUpper(r):
			with = v[1]
		case unicode.IsLower(r):
			with = v[2]
		case unicode.IsDigit(r):
			with = v[3]
		}
		if with != nil {
			r, _ = utf8.DecodeRuneInString(with.(string))
		}
		return r
	}, v[0].(string)), nil
}

// soundGroups lists the consonants that have the digits 1 to 6.
var soundGroups = []string{"BFPV", "CGJKQSXZ", "DT", "L", "MN", "R"}

func soundex(s string) string {
	var code []byte
	previous := -1
	for i := 0; i < len(s) && len(code) < 4; i++ {
		letter := s[i] &^ ('a' - 'A')
		group := slices.IndexFunc(soundGroups, func(letters string) bool { return strings.IndexByte(letters, letter) >= 0 })
		switch {
		case i == 0 && (letter < 'A' || letter > 'Z'):
			return s
		case i == 0:
			code = append(code, letter)
		case letter == 'H' || letter == 'W':
			continue // Unlike a vowel, these do not part two like sounds.
		case group >= 0 && group != previous:
			code = append(code, '1'+byte(group))
		}
		previous = group
	}
	if code == nil {
		return s
	}
	return (string(code) + "000")[:4]
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if digit > 9 {
			return false
		}
		digit <<= i % 2
		sum += digit/10 + digit%10
	}
	return digits != "" && sum%10 == 0
}
