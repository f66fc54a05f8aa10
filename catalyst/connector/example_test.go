package connector_test

import (
	"context"
	"fmt"
	"iter"
	"log"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/types"
)

// squares is a table of the numbers from 1 and their squares. It computes each row as it is read.
type squares struct{ count int64 }

func (*squares) Schema() *types.StructType {
	return types.Struct(types.StructField{Name: "n", Type: types.Long}, types.StructField{Name: "square", Type: types.Long})
}

func (s *squares) SizeInBytes() int64 { return 16 * s.count }

// Accepts takes the filters n > constant, and nothing else.
func (*squares) Accepts(scan connector.Scan) bool {
	for _, filter := range scan.Filters {
		if c, ok := filter.(connector.Comparison); !ok || c.Column != "n" || c.Operator != connector.GreaterThan || c.Value.Value == nil {
			return false
		}
	}
	return scan.Aggregation == nil && scan.Limit == 0
}

func (s *squares) Scan(ctx context.Context, scan connector.Scan) iter.Seq2[types.Row, error] {
	return func(yield func(types.Row, error) bool) {
		var skipped int64
		for _, filter := range scan.Filters {
			fmt.Println("pushed down:", filter)
			skipped = max(skipped, filter.(connector.Comparison).Value.Value.(int64))
		}
		for n := min(skipped, s.count) + 1; n <= s.count; n++ {
			whole, row := types.Row{n, n * n}, types.Row{}
			for _, column := range scan.Columns {
				row = append(row, whole[column])
			}
			if err := ctx.Err(); !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func Example() {
	session := catalyst.NewSession()
	if err := session.Catalogs().Register("math", memory.Catalog{"squares": &squares{count: 1e9}}); err != nil {
		log.Fatal(err)
	}
	query, err := session.SQL(context.Background(), "SELECT square FROM math.squares WHERE N > 999999997 AND n % 2 = 1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query.Collect())
	// Output:
	// pushed down: GreaterThan(n,999999997)
	// [[999999998000000001]] <nil>
}
