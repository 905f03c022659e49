package metadata_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sutura-proxy/sutura-proxy/combine"
	"github.com/sutura-proxy/sutura-proxy/internal/identity"
	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/importertest"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
)

func TestMain(m *testing.M) {
	combine.ServeIfWorker()
	m.Run()
}

// metrics is a service that knows the shop's tables, and a second table called customers.
type metrics []metadata.Metric

func (metrics) Capabilities() importer.Capabilities { return metadata.Capabilities }

func (m metrics) Read(ctx context.Context, source importer.Source) (*importer.Draft, error) {
	draft, entries := &importer.Draft{}, []*metadata.Entry{}
	for _, name := range []string{"shop.public.orders", "shop.public.customers", "shop.archive.customers"} {
		entries = append(entries, &metadata.Entry{ID: name, Name: strings.Split(name, ".")})
	}
	return draft, metadata.Draft(ctx, source, draft, entries, m)
}

func TestAMetricKeepsItsMeaningOrIsLeftOut(t *testing.T) {
	carried := []string{
		"SELECT SUM(o.Amount) AS total FROM shop.public.orders o WHERE o.status = 'paid' OR amount < 5; -- net",
		"select count(*) from orders where status = 'paid'",
		"select round(sum(amount) / count(distinct customer_id), 2) from orders where id > 1",
		"select sum(amount) filter (where id = 1 or id = 2) - min(abs(amount)) from orders where status = 'paid'",
		"select percentile_cont(0.5) within group (order by amount) from public.orders where id < 4",
		"select count(*) from public.customers",
	}
	omitted := map[string]string{
		"sum(amount)": "names no table",
		"sum(orders.amount) + count(public.customers.id)":                    "as well as",
		"count(customers.id)":                                                "2 tables",
		"count(archive.customers.id)":                                        "not carried",
		"select sum(amount) from other.public.orders":                        "not carried",
		"sum(orders.id) / count(*)":                                          "two integers",
		"sum(orders.amount) over ()":                                         "window",
		"sum(orders.price)":                                                  "no column",
		"orders.amount":                                                      "outside any aggregate",
		"max(pg_read_file(orders.status))":                                   "pg_read_file",
		"sum(orders.amount); drop table orders":                              "more than one",
		"Revenue is the sum of paid orders":                                  "not PostgreSQL's",
		"":                                                                   "more than one",
		"select sum(amount) from orders group by status":                     "more than one",
		"select sum(amount) from orders having false":                        "more than one",
		"select sum(amount) from orders, customers":                          "more than one",
		"select sum(amount) from orders natural join t":                      "more than one",
		"select sum(id) from orders o (amount, id)":                          "more than one",
		"select bool_or(id > 3) from orders where id < 2":                    "WHERE cannot",
		"select count(*) from orders where id = (select 1)":                  "subquery",
		"with orders as (select 1 as amount) select sum(amount) from orders": "more than one",
	}
	var service metrics
	for i, sql := range carried {
		service = append(service, metadata.Metric{Name: fmt.Sprint("m", i), SQL: sql})
	}
	for sql := range omitted {
		service = append(service, metadata.Metric{Name: fmt.Sprint("m", len(service)), SQL: sql})
	}
	served := importertest.NewLab(t, importertest.Shop).Serve(t, service)
	for _, m := range service {
		view := "orders"
		if strings.HasSuffix(m.SQL, "public.customers") {
			view = "customers"
		}
		if why, ok := omitted[m.SQL]; !ok {
			served.Answers(t, "select "+m.Name+" from "+view, strings.ReplaceAll(m.SQL, "shop.", ""))
		} else if !strings.Contains(whyOmitted(served.Omitted, m.Name), why) {
			t.Errorf("%s: got %q, want it left out for %q", m.SQL, whyOmitted(served.Omitted, m.Name), why)
		}
	}
}

func whyOmitted(omissions []importer.Omission, metric string) string {
	for _, o := range omissions {
		if o.What == "metric "+metric || o.What == "metric orders."+metric {
			return o.Why
		}
	}
	return ""
}

func TestAURLMustKeepTheTokenSafe(t *testing.T) {
	for _, url := range []string{"http://catalog.example.com", "https://ada:hunter2@catalog.example.com", "catalog.yaml", "https://catalog.example.com?a=%zz"} {
		if _, _, err := (metadata.Server{URL: url}).Locate(); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestOnlyJSONWithStatus200IsAnAnswer(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		`HTTP 401: "bad token: Bearer [secret]`: func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "bad token: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		},
		"HTTP 302":                    func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		`JSON of its API: "<html>\n"`: func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>\n") },
		`JSON of its API: ""`:         func(http.ResponseWriter, *http.Request) {},
	} {
		listening := httptest.NewServer(handler)
		server := metadata.Server{URL: listening.URL, Token: identity.NewSecret("hunter2")}
		address, _, _ := server.Locate()
		err := server.Ask(t.Context(), address, nil, new(any))
		if listening.Close(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
