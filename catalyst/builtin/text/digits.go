package text

import (
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/types"
)

// digitsOf returns the digits before the point, without leading zeros, and those after it.
func digitsOf(x types.Decimal) (whole, decimals string) {
	whole, decimals, _ = strings.Cut(x.String(), ".")
	return strings.TrimLeft(whole, "-0"), decimals
}

// exponentOf returns the power of ten of a number's first digit, which is 0 for zero.
func exponentOf(x types.Decimal) int {
	if x.Sign() == 0 {
		return 0
	}
	return x.Precision() - x.Scale() - 1
}

// shifted returns x × 10^places.
func shifted(x types.Decimal, places int) types.Decimal { return x.Mul(types.NewDecimal(1, -places)) }

// withCommas parts digits into groups of a size, from the right. Size 0 makes one group.
func withCommas(digits string, size int) string {
	var out strings.Builder
	for i := range len(digits) {
		if i > 0 && size > 0 && (len(digits)-i)%size == 0 {
			out.WriteByte(',')
		}
		out.WriteByte(digits[i])
	}
	return out.String()
}

func fillLeft(s string, width int, with string) string { return filling(s, width, with) + s }

func fillRight(s string, width int, with string) string { return s + filling(s, width, with) }

func filling(s string, width int, with string) string {
	return strings.Repeat(with, max(width-utf8.RuneCountInString(s), 0))
}
