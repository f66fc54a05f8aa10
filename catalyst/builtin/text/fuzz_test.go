package text

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// What to_char prints in full with its sign, to_number reads back.
func FuzzPicture(f *testing.F) {
	f.Add("S0,000.99", int64(-120450), "1,204.5")
	f.Add("$99G999D0PR", int64(50), "<$ 5>")
	f.Add(".9MI", int64(0), "-")
	f.Fuzz(func(t *testing.T, format string, cents int64, input string) {
		p, err := parsePicture(format)
		if err != nil {
			require.Contains(t, sqlerr.ClassOf(err), "INVALID_FORMAT.")
			return
		}
		if x, ok := p.parse(input); ok {
			assert.Equal(t, p.scale, x.Scale())
			assert.LessOrEqual(t, x.Precision(), p.width+p.scale)
		}
		x := types.NewDecimal(cents, 2)
		if text := p.format(x); p.before == "S" && p.after == "" && p.scale <= types.MaxPrecision && !strings.ContainsAny(text, "# ") {
			if back, ok := p.parse(text); p.width <= types.MaxPrecision {
				require.True(t, ok, text)
				assert.Zero(t, x.Cmp(back), text)
			}
		}
	})
}

func FuzzDecimalFormat(f *testing.F) {
	f.Add("$#,##0.00;($#)", -1234.5)
	f.Add("##0.0#E00 'of' ‰", 0.00012)
	f.Add(".", math.Inf(-1))
	f.Fuzz(func(t *testing.T, pattern string, x float64) {
		format, err := parseDecimalFormat(pattern)
		if err != nil {
			require.NotEmpty(t, sqlerr.ClassOf(err))
			return
		}
		assert.NotEmpty(t, format.format(x))
	})
}

func FuzzPrintf(f *testing.F) {
	f.Add("%-5s|%,08d|%3$+.2e|%<g|%2$#x%n", int64(-12345), 0.125)
	f.Add("%2$c%%%4$b%", int64(65), math.NaN())
	f.Fuzz(func(t *testing.T, format string, n int64, x float64) {
		const limit = 1 << 16
		text, err := printf(&environment{MemoryLimit: limit}, format, []any{"é", n, x, nil}, []types.DataType{types.String, types.Long, types.Double, types.Null})
		if err != nil {
			require.NotEmpty(t, sqlerr.ClassOf(err))
		}
		assert.Less(t, len(text), 2*limit+len(format))
	})
}

// Every part is a piece of the URL as it is written.
func FuzzSplitURL(f *testing.F) {
	f.Add("https://ada@[::1]:80/a%20b?c=d#e")
	f.Add("mailto:ada@example.org")
	f.Add("//a_b?")
	f.Fuzz(func(t *testing.T, s string) {
		parts, valid := splitURL(s)
		assert.Equal(t, valid, parts != nil)
		for name, part := range parts {
			assert.Contains(t, s, part, name)
		}
	})
}

// What a character set can hold comes back from it.
func FuzzCharsets(f *testing.F) {
	f.Add("aé\uFFFD😀")
	f.Add("\xff\xfe\x00")
	f.Fuzz(func(t *testing.T, s string) {
		for name, set := range charsetNamed {
			if decoded, ok := set.decode(s); ok {
				assert.True(t, utf8.ValidString(decoded), name)
			}
			if encoded, ok := set.encode(s); ok && utf8.ValidString(s) && !strings.HasPrefix(s, byteOrderMark) {
				decoded, ok := set.decode(encoded)
				assert.True(t, ok, name)
				assert.Equal(t, s, decoded, name)
			}
		}
	})
}
