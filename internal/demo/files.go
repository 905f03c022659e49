package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"text/template"

	"github.com/sutura-proxy/sutura-proxy/internal/tpch"
)

const (
	scale      = 0.01 // the catalog's anchor holds only at this scale
	configFile = "sutura.yaml"
)

var (
	//go:embed catalog.yaml
	catalog []byte
	//go:embed sutura.yaml.tmpl
	configTemplate string
)

type settings struct{ Listen, Issuer, Audience string }

func writeSettings(folder string, s settings) error {
	var text bytes.Buffer
	return errors.Join(
		template.Must(template.New(configFile).Parse(configTemplate)).Execute(&text, s),
		os.WriteFile(filepath.Join(folder, configFile), text.Bytes(), 0o600),
		os.WriteFile(filepath.Join(folder, "catalog.yaml"), catalog, 0o600),
	)
}

func writeSources(ctx context.Context, folder string) error {
	data, err := tpch.Generate(ctx, scale)
	if err != nil {
		return err
	}
	defer data.Close()
	return errors.Join(
		data.WriteDatabase(ctx, filepath.Join(folder, "sales.duckdb"), "orders", "lineitem"),
		data.WriteFiles(ctx, filepath.Join(folder, "crm"), tpch.Parquet, "customer", "nation", "region"),
		data.WriteFiles(ctx, filepath.Join(folder, "parts"), tpch.CSV, "part"),
	)
}
