package datahub_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/datahub"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/importertest"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
)

func TestMain(m *testing.M) {
	combine.ServeIfWorker()
	m.Run()
}

func provider(url string) datahub.Provider {
	return datahub.Provider{Server: metadata.Server{URL: url, Token: identity.NewSecret(token)}}
}

const onlyPostgres = "?platform=postgres"

func TestSuite(t *testing.T) {
	importertest.Run(t, importertest.Subject{Provider: provider(startFake(t, true) + onlyPostgres), View: "orders", Status: "status", Region: "customer_region"})
}

func TestWhatIsCarried(t *testing.T) {
	lab := importertest.NewLab(t, importertest.Shop)
	served := lab.Serve(t, provider(startFake(t, true)+onlyPostgres))
	for name, why := range map[string]string{"dialect": "ANSI_SQL", "logical": "semantic model", "derived": "derived", "joined": "several tables", "blank": "no expression"} {
		served.Omits(t, "metric "+name, why)
	}
	for _, want := range []string{
		"orders: description: Edited.", "labels: [PII.Sensitive, Classification.Internal]", "customer_region: description: By address. labels: [Confidential]",
	} {
		if !strings.Contains(strings.Join(strings.Fields(served.YAML), " "), want) {
			t.Errorf("%q is not in:\n%s", want, served.YAML)
		}
	}

	served = lab.Serve(t, provider(startFake(t, false)))
	served.Omits(t, "all metrics", "this release of DataHub")
	served.Omits(t, "table urn:li:dataset:(urn:li:dataPlatform:dbt,shop.public.orders,PROD)", "another entry")
	served.Refuses(t, "select * from orders", "view_unknown")
}

func TestAReplyThatIsNoAnswerEndsTheImport(t *testing.T) {
	const page = `"data": {"scrollAcrossEntities": {"searchResults": []}}`
	for reply, want := range map[string]string{
		`{"errors": [{"message": "Unauthorized: ` + token + `"}], ` + page + `}`: `answered with an error: "Unauthorized: [secret]"`,
		`{"data": {"scrollAcrossEntities": null}}`:                               "neither data nor an error",
		`{"data": {"scrollAcrossEntities": {"nextScrollId": "again"}}}`:          "circle",
		`{` + page + `}`: "lists no tables",
		`{}`:             "neither data nor an error",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }))
		_, err := provider(server.URL).Read(t.Context(), nil)
		if server.Close(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", reply, err, want)
		}
	}
}
