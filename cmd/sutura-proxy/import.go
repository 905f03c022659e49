package main

import (
	"context"
	"fmt"
	"os"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/cube"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/dbt"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/ossie"
	"github.com/sutura-proxy/sutura-proxy/internal/proxy"
)

// importCommand has a subcommand for each format.
type importCommand struct {
	Dbt   dbtCommand   `cmd:"" help:"A semantic_manifest.json, or MetricFlow YAML."`
	Cube  cubeCommand  `cmd:"" help:"A Cube data model in YAML."`
	Ossie ossieCommand `cmd:"" help:"An Apache Ossie semantic model."`

	Datahub      datahubCommand      `cmd:"" help:"A DataHub server. The token is in DATAHUB_GMS_TOKEN."`
	Openmetadata openmetadataCommand `cmd:"" help:"An OpenMetadata server. The token is in OPENMETADATA_TOKEN."`
}

// draftFlags are those of every command that prints a catalog.
type draftFlags struct {
	configFlag
	Source string `required:"" placeholder:"NAME" help:"The config's source that holds the tables."`
}

// print writes the catalog to standard output, and what it leaves out to standard error.
func (f draftFlags) print(ctx context.Context, provider importer.Provider) error {
	source, err := proxy.OpenSource(f.Config, f.Source)
	if err != nil {
		return err
	}
	defer source.Close()
	catalog, err := importer.Import(ctx, provider, source)
	for _, omission := range catalog.Omitted {
		fmt.Fprintln(os.Stderr, "not carried:", omission)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Print(catalog.YAML)
	return err
}

type filesFlags struct {
	draftFlags
	Path   string `arg:"" help:"A file, or a folder of them."`
	Schema string `placeholder:"NAME" help:"The schema that holds the tables, whatever the files say."`
}

func (f filesFlags) files() importer.Files { return importer.Files{Path: f.Path, Schema: f.Schema} }

type (
	dbtCommand   struct{ filesFlags }
	cubeCommand  struct{ filesFlags }
	ossieCommand struct{ filesFlags }
)

func (c dbtCommand) Run(ctx context.Context) error {
	return c.print(ctx, dbt.Provider{Files: c.files()})
}

func (c cubeCommand) Run(ctx context.Context) error {
	return c.print(ctx, cube.Provider{Files: c.files()})
}

func (c ossieCommand) Run(ctx context.Context) error {
	return c.print(ctx, ossie.Provider{Files: c.files()})
}
