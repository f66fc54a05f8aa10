package files_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/connector/files"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

func parquetOf[T any](t *testing.T, rows []T, opts ...parquet.WriterOption) string {
	var data bytes.Buffer
	require.NoError(t, parquet.Write(&data, rows, opts...))
	return data.String()
}

func TestParquetColumns(t *testing.T) {
	type row struct {
		Tags  []string `parquet:",list"`
		Small int32
		Huge  uint64
		At    time.Time
	}
	content := parquetOf(t, []row{{[]string{"x", "y"}, -7, 1 << 63, time.Unix(60, 1500)}})
	checkTexts(t, files.Parquet, map[string]textCase{
		"nested, inferred": {content: content, wantErr: "`Tags`, which holds nested values"},
		"by name, widened or missing": {
			content: content, columns: "at timestamp, small bigint, huge decimal(22,1), absent int",
			want: "struct<at:timestamp,small:bigint,huge:decimal(22,1),absent:int>\n1970-01-01 00:01:00.000001|-7|9223372036854775808.0|NULL",
		},
		"narrowed":  {content: content, columns: "small tinyint", wantErr: "holds int, which cannot be read as tinyint"},
		"cut short": {content: content[:len(content)/2], wantErr: "not a whole Parquet file"},
	})
}

func TestParquetBytesAndLocalTimestamps(t *testing.T) {
	type row struct {
		Raw []byte
		At  int64 `parquet:",timestamp(millisecond:local)"`
	}
	content := parquetOf(t, []row{{[]byte("fig"), 60_000}})
	const values = "\nfig|1970-01-01 00:01:00"
	checkTexts(t, files.Parquet, map[string]textCase{
		"inferred": {content: content, want: "struct<Raw:binary,At:timestamp_ntz>" + values},
		"declared": {content: content, columns: "raw string, at timestamp", want: "struct<raw:string,at:timestamp>" + values},
	})
}

func TestParquetAcrossPagesAndRowGroups(t *testing.T) {
	type row struct {
		N    int64
		Text *string
		Kind *string `parquet:",dict"`
		Debt [3]byte `parquet:",decimal(1:6)"`
	}
	rows, want := make([]row, 5000), []string{"struct<N:bigint,Text:string,Kind:string,Debt:decimal(6,1)>"}
	for i := range rows {
		text, kind := "NULL", "NULL"
		if rows[i].N = int64(i); i%3 > 0 {
			text = fmt.Sprint("row ", i)
			rows[i].Text = &text
		}
		if i%5 > 0 {
			kind = fmt.Sprint("kind ", i/100+i%7)
			rows[i].Kind = &kind
		}
		debt := i - 2500
		rows[i].Debt = [...]byte{byte(debt >> 16), byte(debt >> 8), byte(debt)}
		want = append(want, fmt.Sprintf("%d|%s|%s|%.1f", i, text, kind, float64(debt)/10))
	}
	content := parquetOf(t, rows, parquet.PageBufferSize(700), parquet.MaxRowsPerRowGroup(2100))
	checkTexts(t, files.Parquet, map[string]textCase{"all": {content: content, want: strings.Join(want, "\n")}})
}

func TestParquetMergesSchemas(t *testing.T) {
	type first struct{ A int32 }
	type second struct{ B, A int32 }
	dir := folder(t, map[string]string{"1": parquetOf(t, []first{{1}}), "2": parquetOf(t, []second{{3, 2}})})
	got, err := dump(t, files.Parquet, dir, "", options{"mergeSchema": "true"})
	require.NoError(t, err)
	assert.Equal(t, "struct<A:int,B:int>\n1|NULL\n2|3", got)
}

func TestDamagedParquetIsAnErrorNotAPanic(t *testing.T) {
	whole, err := os.ReadFile("testdata/kinds.snappy.parquet")
	require.NoError(t, err)
	path, failures := t.TempDir()+"/data", 0
	for i := 0; i < len(whole); i += 13 {
		damaged := bytes.Clone(whole)
		damaged[i] ^= 0x15
		require.NoError(t, os.WriteFile(path, damaged, 0o644))
		if _, err := dump(t, files.Parquet, path, "", nil); err != nil {
			assert.NotEmpty(t, sqlerr.ClassOf(err), "%v", err)
			failures++
		}
	}
	assert.Positive(t, failures)
}
