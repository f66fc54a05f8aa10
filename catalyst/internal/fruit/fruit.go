// Package fruit holds the small tables that the command offers for trying things out.
package fruit

import (
	"context"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
)

const script = `
CREATE TABLE fruit (id INT, name STRING, price FLOAT);
INSERT INTO fruit VALUES (1, 'apple', 2.5), (2, 'pear', 3.5), (3, 'banana', 4.5);

CREATE TABLE orders (id INT, fruit_id INT, create_time TIMESTAMP, consumer_name STRING);
INSERT INTO orders VALUES
  (1, 1, TIMESTAMP '2019-06-14 10:00:00', 'consumer_1'),
  (2, 1, TIMESTAMP '2019-06-14 10:00:00', 'consumer_1'),
  (3, 2, TIMESTAMP '2019-06-14 14:00:00', 'consumer_2');
`

// Load creates the tables fruit and orders in a new session, and a second catalog, market, in which
// fruit can be read as a table that is not made of files.
func Load(ctx context.Context, session *catalyst.Session) error {
	if err := session.Exec(ctx, script); err != nil {
		return err
	}
	entry, _, err := session.Catalogs().Scope().Lookup(ctx, []string{"fruit"})
	if err != nil {
		return err
	}
	type plainTable struct{ connector.Table }
	return session.Catalogs().Register("market", memory.Catalog{"fruit": plainTable{entry.Table}})
}
