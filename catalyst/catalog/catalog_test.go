package catalog_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func newManager(t *testing.T) *catalog.CatalogManager {
	table, err := memory.NewTable(types.Struct())
	require.NoError(t, err)
	manager := catalog.NewCatalogManager(func(_ context.Context, format, _ string) (connector.Table, bool, error) {
		return table, format == "csv", nil
	})
	session := manager.SessionCatalog()
	require.NoError(t, session.CreateDatabase("Archive", false))
	require.NoError(t, session.Create("default", "Fruit", catalog.Entry{Table: table}, catalog.Fail))
	require.NoError(t, session.Create("default", "orders", catalog.Entry{Table: table}, catalog.Fail))
	require.NoError(t, session.Create("archive", "fruit", catalog.Entry{Table: table}, catalog.Fail))
	require.NoError(t, session.CreateTempView([]string{"Orders"}, catalog.Entry{View: &catalog.View{Temporary: true}}, catalog.Fail))
	require.NoError(t, manager.Register("Shop", memory.Catalog{"Fruit": table}))
	return manager
}

func resolve(t *testing.T, scope catalog.Scope, name ...string) string {
	entry, found, err := scope.Lookup(t.Context(), name)
	switch {
	case err != nil:
		return sqlerr.ClassOf(err)
	case !found:
		return "not found"
	}
	return types.QuoteParts(entry.Name)
}

func TestNamesResolveAsInSpark(t *testing.T) {
	scope := newManager(t).Scope()
	assert.Equal(t, "spark_catalog.default.fruit", resolve(t, scope, "FRUIT"))
	assert.Equal(t, "spark_catalog.archive.fruit", resolve(t, scope, "archive", "fruit"))
	assert.Equal(t, "spark_catalog.archive.fruit", resolve(t, scope, "SPARK_CATALOG", "ARCHIVE", "fruit"))
	assert.Equal(t, "shop.fruit", resolve(t, scope, "SHOP", "fruit"))
	assert.Equal(t, "Orders", resolve(t, scope, "orders"), "a temporary view hides a table")
	assert.Equal(t, "spark_catalog.default.orders", resolve(t, scope, "default", "orders"))
	assert.Equal(t, "spark_catalog.default.orders", resolve(t, scope.ForView(nil), "orders"))
	assert.Equal(t, "Orders", resolve(t, scope.ForView([][]string{{"orders"}}), "ORDERS"))
	assert.Empty(t, resolve(t, scope, "csv", "some/path"), "files have no name")
	assert.Equal(t, "not found", resolve(t, scope, "nowhere", "fruit"))
	assert.Equal(t, "not found", resolve(t, scope, "shop", "deep", "fruit"))
	assert.Equal(t, "not found", resolve(t, catalog.Scope{}, "fruit"))
	assert.Equal(t, "REQUIRES_SINGLE_PART_NAMESPACE", resolve(t, scope, "a", "b", "fruit"))
}

func TestUseLeavesEarlierScopesAlone(t *testing.T) {
	manager := newManager(t)
	before := manager.Scope()
	require.NoError(t, manager.Use(t.Context(), []string{"shop"}))
	assert.Equal(t, "shop.fruit", resolve(t, manager.Scope(), "fruit"))
	assert.Equal(t, "spark_catalog.default.fruit", resolve(t, before, "fruit"))

	require.NoError(t, manager.Use(t.Context(), []string{"spark_catalog"}))
	assert.Equal(t, "spark_catalog.default.fruit", resolve(t, manager.Scope(), "fruit"))
}

func TestNotFoundOffersTheNearestNames(t *testing.T) {
	assert.ErrorContains(t, newManager(t).Scope().NotFound([]string{"ordres"}), "`ordres`; did you mean orders, ")
}

type brokenCatalog struct{ memory.Catalog }

var errOffline = errors.New("offline")

func (brokenCatalog) LoadTable(context.Context, []string, string) (connector.Table, error) {
	return nil, errOffline
}

func TestRegisteredCatalogs(t *testing.T) {
	manager := newManager(t)
	require.Error(t, manager.Register("shop", memory.Catalog{}))
	require.Error(t, manager.Register("Spark_Catalog", memory.Catalog{}))
	require.NoError(t, manager.Register("broken", brokenCatalog{}))
	_, _, err := manager.Scope().Lookup(t.Context(), []string{"broken", "t"})
	assert.ErrorIs(t, err, errOffline)
}

func TestOneOfManyCreatorsWins(t *testing.T) {
	session := catalog.NewSessionCatalog()
	var (
		group   sync.WaitGroup
		winners atomic.Int32
	)
	for range 16 {
		group.Go(func() {
			if session.Create("default", "v", catalog.Entry{View: &catalog.View{}}, catalog.Fail) == nil {
				winners.Add(1)
			}
		})
	}
	group.Wait()
	assert.EqualValues(t, 1, winners.Load())
}
