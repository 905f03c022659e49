package bench_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/compose"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// The settings under which Trino was found to be fastest: for all questions, for each catalog, and for single questions.
var (
	trinoProperties = []string{"task.concurrency=2", "enable-large-dynamic-filters=true", "optimizer.push-partial-aggregation-through-join=true"}
	trinoCatalog    = []string{
		"connector.name=postgresql", "metadata.cache-ttl=1h", "join-pushdown.enabled=true",
		"postgresql.experimental.enable-string-pushdown-with-collate=true", "domain-compaction-threshold=10000",
	}
	trinoSessions = map[string]string{
		"F1": "push_partial_aggregation_through_join=false",
		"F7": "join_reordering_strategy=ELIMINATE_CROSS_JOINS",
	}
)

// trino starts a server, and has it answer the questions until its JIT compiler has had its time.
func (b bench) trino(questions []question) contender {
	b.progress("starting Trino")
	server := compose.Trino{Properties: trinoProperties, Plugins: []string{"postgresql"}, Catalogs: map[string][]string{}}
	for _, source := range sources {
		server.Catalogs[source] = append([]string{"connection-url=jdbc:" + b.databaseURL(source)}, trinoCatalog...)
	}
	client := trinoClient(server.Start(b))
	b.progress("warming Trino up")
	for start := time.Now(); len(questions) > 0 && time.Since(start) < b.warmUp; {
		for _, q := range questions {
			b.must(client.ask(b.ctx, q, new(answer)))
		}
	}
	return contender{"Trino", client.ask}
}

// trinoClient is a server's URL. It speaks Trino's HTTP protocol, in which each page names the next.
type trinoClient string

type trinoPage struct {
	NextURI string
	Data    [][]any
	Error   *struct{ Message string }
}

func (c trinoClient) ask(ctx context.Context, q question, into *answer) error {
	method, url, body := http.MethodPost, string(c)+"/v1/statement", io.Reader(strings.NewReader(inCatalogs(q.direct)))
	for url != "" {
		request, err := http.NewRequestWithContext(ctx, method, url, body)
		if err != nil {
			return err
		}
		request.Header.Set("X-Trino-User", caller)
		request.Header.Set("X-Trino-Session", trinoSessions[q.id()])
		page, err := readPage(request)
		if err != nil {
			return err
		}
		for _, row := range page.Data {
			into.add(tree.Map(row, trinoCell))
		}
		method, url, body = http.MethodGet, page.NextURI, nil
	}
	return nil
}

func readPage(request *http.Request) (page trinoPage, err error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return page, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return page, errors.New(response.Status)
	}
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	if err = decoder.Decode(&page); err == nil && page.Error != nil {
		err = errors.New(page.Error.Message)
	}
	_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
	return page, err
}

func trinoCell(value any) []byte {
	if value == nil {
		return nil
	}
	return fmt.Append([]byte{}, value)
}

func inCatalogs(sql string) string {
	for _, t := range tables {
		for _, keyword := range []string{"from ", "join "} {
			sql = strings.ReplaceAll(sql, keyword+t.name, keyword+t.source+".public."+t.name)
		}
	}
	return sql
}
