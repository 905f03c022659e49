package main

import (
	"context"
	"os"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/datahub"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/openmetadata"
)

type serverFlags struct {
	draftFlags
	URL string `arg:"" help:"The server. Its parameters narrow the tables that are read."`
}

// server takes the token from the environment, since any user can read a command line.
func (f serverFlags) server(variable string) metadata.Server {
	return metadata.Server{URL: f.URL, Token: identity.NewSecret(os.Getenv(variable))}
}

type (
	datahubCommand      struct{ serverFlags }
	openmetadataCommand struct{ serverFlags }
)

func (c datahubCommand) Run(ctx context.Context) error {
	return c.print(ctx, datahub.Provider{Server: c.server("DATAHUB_GMS_TOKEN")})
}

func (c openmetadataCommand) Run(ctx context.Context) error {
	return c.print(ctx, openmetadata.Provider{Server: c.server("OPENMETADATA_TOKEN")})
}
