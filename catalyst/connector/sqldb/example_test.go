package sqldb_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector/sqldb"
)

func Example() {
	ctx := context.Background()
	db, err := sql.Open("sqlite", "file:example?mode=memory&cache=shared")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := db.Exec(`CREATE TABLE stock (id INT, kilos INT); INSERT INTO stock VALUES (1, 40), (2, 0)`); err != nil {
		log.Fatal(err)
	}

	session := catalyst.NewSession()
	if err := session.Catalogs().Register("shop", sqldb.New(db, sqldb.SQLite())); err != nil {
		log.Fatal(err)
	}
	query, err := session.SQL(ctx, `
		SELECT name, kilos
		FROM VALUES (1, 'apple'), (2, 'pear') AS fruit(id, name) JOIN shop.stock USING (id)
		WHERE kilos > 0`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query.Collect())
	_ = db.Close()
	// Output: [[apple 40]] <nil>
}
