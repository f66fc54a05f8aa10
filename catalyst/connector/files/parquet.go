package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// batchRows is how many rows are decoded at a time, a column after another.
const batchRows = 1024

type parquetFormat struct{ mergeSchema bool }

func newParquet(opts *options) format {
	return parquetFormat{mergeSchema: opts.flag("mergeSchema")}
}

// withParquet calls use with an open file and its top-level columns.
func withParquet(path string, use func(*parquet.File, []parquetColumn) error) error {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer file.Close()
	var (
		opened  *parquet.File
		columns []parquetColumn
	)
	err = guarded(path, func() error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if opened, err = parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return fmt.Errorf("it is not a whole Parquet file: %w", err)
		}
		columns = columnsOf(opened)
		return nil
	})
	if err != nil {
		return err
	}
	return use(opened, columns)
}

// guarded runs code that decodes a file. The library panics on some kinds of damage.
func guarded(path string, decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = unreadable(path, fmt.Errorf("the file is damaged: %v", cause))
		}
	}()
	if err := decode(); err != nil {
		return unreadable(path, err)
	}
	return nil
}

// infer takes the first file's columns or, under mergeSchema, those of all.
func (f parquetFormat) infer(ctx context.Context, paths []string) ([]types.StructField, error) {
	if !f.mergeSchema {
		paths = paths[:min(1, len(paths))]
	}
	var fields []types.StructField
	seen := map[string]bool{}
	for _, path := range paths {
		err := withParquet(path, func(_ *parquet.File, columns []parquetColumn) error {
			for _, column := range columns {
				if column.unlike != "" {
					err := sqlerr.Unsupported(nil, "%s: the column %s, which holds %s,", path, types.Quote(column.name), column.unlike)
					err.Message += "; list the table's columns, " + column.advice()
					return err
				}
				if name := strings.ToLower(column.name); !seen[name] {
					seen[name] = true
					fields = append(fields, inferredField(column.name, column.sqlType))
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// read finds columns by name. One that the file lacks is NULL, as in Spark.
func (parquetFormat) read(path string, fields []types.StructField, columns []int, emit func(types.Row) error) error {
	return withParquet(path, func(file *parquet.File, stored []parquetColumn) error {
		byName := make(map[string]parquetColumn, len(stored))
		for _, column := range stored {
			name := strings.ToLower(column.name)
			if _, twice := byName[name]; twice {
				column = parquetColumn{unlike: "two columns whose names differ only in case"}
			}
			byName[name] = column
		}
		var readers []*columnReader
		for position, column := range columns {
			field := fields[column]
			source, ok := byName[strings.ToLower(field.Name)]
			if !ok {
				continue
			}
			decode, ok := source.decoderTo(field.Type)
			if !ok {
				return sqlerr.New("FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", "%s: the column %s holds %s, which cannot be read as %s",
					path, types.Quote(field.Name), source.holds(), field.Type)
			}
			readers = append(readers, &columnReader{position: position, leaf: source.leaf, decode: decode})
		}
		for _, group := range file.RowGroups() {
			if err := readRowGroup(path, group, readers, len(columns), emit); err != nil {
				return err
			}
		}
		return nil
	})
}

// A columnReader fills one position of each row from one column of the file.
type columnReader struct {
	position, leaf int
	decode         decoder

	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader // of the page
	// indexes are the places in the dictionary of the page's unread values, if it has one. Each
	// entry is decoded once, and its rows share the result.
	indexes    []int32
	dictionary []any
}

func readRowGroup(path string, group parquet.RowGroup, readers []*columnReader, width int, emit func(types.Row) error) error {
	defer func() {
		for _, r := range readers {
			r.close()
		}
	}()
	buffer := make([]parquet.Value, batchRows)
	for left := group.NumRows(); left > 0; left -= batchRows {
		count := int(min(left, batchRows))
		cells := make([]any, count*width)
		for _, r := range readers {
			if err := guarded(path, func() error { return r.fill(group, buffer[:count], cells, width) }); err != nil {
				return err
			}
		}
		for i := range count {
			if err := emit(cells[i*width : (i+1)*width : (i+1)*width]); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill decodes the next len(buffer) values into cells, which holds rows of the given width end to end.
func (r *columnReader) fill(group parquet.RowGroup, buffer []parquet.Value, cells []any, width int) error {
	if r.pages == nil {
		r.pages = group.ColumnChunks()[r.leaf].Pages()
	}
	for row := 0; row < len(buffer); {
		if r.page == nil {
			if err := r.openPage(); err != nil {
				return err
			}
		}
		// Values point into the page, so they are decoded before it is released.
		n, err := r.values.ReadValues(buffer[row:])
		for _, value := range buffer[row : row+n] {
			if !value.IsNull() {
				cells[row*width+r.position] = r.decodeNext(value)
			}
			row++
		}
		if errors.Is(err, io.EOF) {
			r.releasePage()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *columnReader) decodeNext(value parquet.Value) any {
	if r.indexes == nil {
		return r.decode(value)
	}
	entry := &r.dictionary[r.indexes[0]]
	if r.indexes = r.indexes[1:]; *entry == nil {
		*entry = r.decode(value)
	}
	return *entry
}

func (r *columnReader) openPage() error {
	page, err := r.pages.ReadPage()
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	r.page, r.values = page, page.Values()
	if dictionary := page.Dictionary(); dictionary != nil {
		data := page.Data()
		r.indexes = data.Int32()
		if r.dictionary == nil {
			r.dictionary = make([]any, dictionary.Len())
		}
	}
	return nil
}

func (r *columnReader) releasePage() {
	parquet.Release(r.page)
	r.page, r.values, r.indexes = nil, nil, nil
}

// close ends a row group. The reader can go on to the next.
func (r *columnReader) close() {
	if r.pages != nil {
		r.releasePage()
		_ = r.pages.Close() // It only returns buffers to their pool.
		r.pages, r.dictionary = nil, nil
	}
}
