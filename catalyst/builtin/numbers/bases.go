package numbers

import (
	"math"
	"strconv"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

var bases = []*function.Definition{
	{
		Name: "bin", Signature: "(n bigint) string", Nulls: function.Strict,
		Doc:      "The binary digits of a number, in two's complement.",
		Examples: [][2]string{{"bin(6)", "110"}},
		Eval:     function.Of1(func(n int64) string { return strconv.FormatUint(uint64(n), 2) }),
	},
	{
		Name: "conv", Signature: "(digits string, from int, to int) string", Nulls: function.StrictOrNull, InPlans: "true",
		Doc:      "Converts a number of 64 bits between two bases from 2 to 36. The result has a sign only if the new base is negative.",
		Examples: [][2]string{{"conv('ff', 16, 2)", "11111111"}, {"conv('-1', 10, 16)", "FFFFFFFFFFFFFFFF"}},
		Eval:     function.Try3(convertBase),
	},
}

// convertBase reads up to the first character that is no digit.
func convertBase(_ *expressions.Env, text string, from, to int32) (any, error) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	base, signed := max(to, -to), to < 0
	if text = strings.Trim(text, " "); text == "" || min(from, base) < 2 || max(from, base) > 36 {
		return nil, nil
	}
	text, negative := strings.CutPrefix(text, "-")
	rest := strings.TrimLeft(text, digits[:from]+strings.ToUpper(digits[:from]))
	n, err := strconv.ParseUint("0"+text[:len(text)-len(rest)], int(from), 64)
	if err != nil {
		return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "%.80q has more than 64 bits", text)
	}
	sign := ""
	switch large := n > math.MaxInt64; {
	case signed && large:
		sign, n = "-", -n
	case signed && negative:
		sign = "-"
	case negative && large:
		n = math.MaxUint64
	case negative:
		n = -n
	}
	return sign + strings.ToUpper(strconv.FormatUint(n, int(base))), nil
}
