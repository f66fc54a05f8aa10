package catalyst

import (
	"context"
	"strings"

	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/files"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

// openFiles is the one way from a statement to the file system.
func (s *Session) openFiles(ctx context.Context, source files.Source) (*files.Table, error) {
	if s.noFileAccess {
		return nil, sqlerr.New("FILE_ACCESS_DENIED", "this session may not read files, such as %q", source.Path)
	}
	return files.Open(ctx, source)
}

// openNamedFiles resolves a name such as parquet.`dir`.
func (s *Session) openNamedFiles(ctx context.Context, format, path string) (connector.Table, bool, error) {
	format = strings.ToLower(format)
	if err := files.CheckFormat(format); sqlerr.ClassOf(err) == "DATA_SOURCE_NOT_FOUND" {
		return nil, false, nil
	}
	table, err := s.openFiles(ctx, files.Source{Format: format, Path: path, Zone: s.timeZone()})
	return table, true, err
}
