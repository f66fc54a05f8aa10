package sqldb

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

type table struct {
	catalog *Catalog
	from    string // the quoted name
	schema  *types.StructType
	columns map[string]column
}

// A column holds what Dialect.ColumnType said of it.
type column struct {
	sqlType types.DataType
	agrees  bool
}

func (t *table) Schema() *types.StructType { return t.schema }

func (*table) SizeInBytes() int64 { return connector.UnknownSize }

// Accepts reports whether the scan can be written as a query.
func (t *table) Accepts(scan connector.Scan) bool {
	_, ok := t.query(scan)
	return ok
}

func (t *table) Scan(ctx context.Context, scan connector.Scan) iter.Seq2[types.Row, error] {
	return func(yield func(types.Row, error) bool) {
		err := t.read(ctx, scan, func(row types.Row) bool { return yield(row, nil) })
		if err != nil && ctx.Err() != nil {
			yield(nil, ctx.Err())
		} else if err != nil {
			yield(nil, sqlerr.New("FAILED_JDBC.UNCLASSIFIED", "reading %s: %w", t.from, err))
		}
	}
}

func (t *table) read(ctx context.Context, scan connector.Scan, emit func(types.Row) bool) error {
	q, ok := t.query(scan)
	if !ok {
		return errors.New("the table did not accept this scan")
	}
	rows, err := t.catalog.db.QueryContext(ctx, q.text.String(), q.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	// A scan of no columns still selects one.
	values := make([]any, max(1, len(q.output)))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row := make(types.Row, len(q.output))
		for i, field := range q.output {
			if row[i], err = fromDriver(values[i], field.Type); err != nil {
				return fmt.Errorf("column %s: %w", field.Name, err)
			}
		}
		if !emit(row) {
			return nil
		}
	}
	return rows.Err()
}

// fromDriver converts a driver's value to a type. Text without a time zone is in UTC.
func fromDriver(value any, t types.DataType) (any, error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case []byte:
		return types.Parse(string(v), t, time.UTC)
	case time.Time:
		switch t {
		case types.Date:
			return types.DateOf(v), nil
		case types.Timestamp:
			return types.TimestampOf(v), nil
		}
		return types.Parse(v.Format(time.RFC3339Nano), t, time.UTC)
	case int64:
		if types.IsDatetime(t) {
			return nil, fmt.Errorf("the number %d could be any unit of time, so it is not read as a %s", v, t)
		}
		return types.Parse(strconv.FormatInt(v, 10), t, time.UTC)
	}
	if types.Of(value) == t {
		return value, nil
	}
	return types.Parse(fmt.Sprint(value), t, time.UTC)
}
