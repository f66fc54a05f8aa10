package random_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/internal/random"
)

// The expected values are Spark 4.1.2's.

func TestXORShift(t *testing.T) {
	uniform := random.NewXORShift(0)
	assert.InDelta(t, 0.7604953758285915, uniform.Float64(), 0)
	assert.InDelta(t, 0.5234194256885571, uniform.Float64(), 0)
	assert.InDelta(t, 0.3030262136082562, random.NewXORShift(-1).Float64(), 0)

	normal := random.NewXORShift(3)
	assert.InDelta(t, -1.1854930781734352, normal.NormFloat64(), 1e-15)
	assert.InDelta(t, 0.8301167121353836, normal.NormFloat64(), 1e-15)
}

func TestTwister(t *testing.T) {
	generator := random.NewTwister(5)
	var got []string
	for range 6 {
		got = append(got, generator.UUID())
	}
	assert.ElementsMatch(t, []string{
		"2d5f557d-9f05-4fe8-96d4-c576030f2771",
		"4308ecd6-f564-4686-b894-0366a5c0b47f",
		"7767b1d4-1251-4a28-aaf7-b457bfdba8b7",
		"88661aa3-3d0b-4092-bbc6-9b42765a4759",
		"99b370cd-2be6-4419-b53a-bf23bbe7c58b",
		"f818d780-2c21-4ec4-8941-9ac0541ea444",
	}, got)
}
