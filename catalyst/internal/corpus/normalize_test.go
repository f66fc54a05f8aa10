package corpus

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNormalize(t *testing.T) {
	for name, c := range map[string]struct{ query, plan, want string }{
		"ids keep their sharing":   {"", "Project [a#70, b#9L, a#70]  \n\n", "Project [a#1, b#2L, a#1]\n"},
		"plan ids count apart":     {"", "subquery#7, [id=#7] [plan_id=4] x#8", "subquery#1, [id=#1] [plan_id=2] x#2\n"},
		"a string is not an id":    {"'Brand#23'", "(b#23 = Brand#23)", "(b#1 = Brand#2)\n"},
		"only drawn seeds go":      {"", "rand(7), rand(-81234567890123)", "rand(7), rand(1)\n"},
		"the location is left out": {"", "Location: here, there, PartitionFilters: []", "Location: _, PartitionFilters: []\n"},
	} {
		assert.Equal(t, c.want, Normalize(c.plan, c.query), name)
	}
}

func TestOnlyRoundingIsForgiven(t *testing.T) {
	assert.True(t, differByRounding("0.30000000000000004", "0.3"))
	assert.False(t, differByRounding("1.0", "1.00"))
	assert.False(t, differByRounding("0.30000000010000004", "0.3"))
}
