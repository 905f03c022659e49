package ossie

import (
	"testing"

	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
)

func TestMain(m *testing.M) {
	combine.ServeIfWorker()
	m.Run()
}

func at(path string) Provider { return Provider{importer.Files{Path: "testdata/" + path}} }
