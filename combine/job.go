package combine

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/render"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Job is one statement and what it may read.
type Job struct {
	Statement render.Statement
	Inputs    []Input
	// Readable is a folder or a DuckDB database file. When it is empty, the statement reads only Inputs.
	Readable string
}

// Input is a temporary table, named Table.Name[0], and the producer of its rows.
type Input struct {
	Table *tree.Table
	Fill  func(ctx context.Context, sink rows.Sink) error
}
