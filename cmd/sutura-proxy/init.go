package main

import (
	"context"

	"github.com/sutura-proxy/sutura-proxy/internal/importer/tables"
)

type initCommand struct{ draftFlags }

func (c initCommand) Run(ctx context.Context) error { return c.print(ctx, tables.Listing{}) }
