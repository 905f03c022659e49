package proxy_test

import (
	"fmt"
	"strings"
	"testing"
)

func (l *lab) bootChecks(t *testing.T) {
	const metric, sales, crm = "order_count: {expr: count(*)", "audience: sales", "audience: crm"
	anchored := metric + `, anchors: [{value: "324"}]` // all the orders, which no caller sees
	for name, c := range map[string]struct {
		edits []string
		want  []string // in the error, or else in the log of a boot that passes
		fails bool
	}{
		"skipped": {nil, []string{`skipped the checks of a source's columns, types and keys" source=sales`, "source=crm", "no verification identity"}, false},
		"an anchor with no verification identity": {
			[]string{metric, anchored}, []string{"catalog.yaml:16: ", "orders.order_count", `source "sales"`, "add identity.verification"}, true},
		"an anchor under the verification identity": {[]string{metric, anchored, sales, sales + verified}, []string{"msg=verified"}, false},
		"a unique key": {[]string{crm, crm + verified}, []string{"msg=verified"}, false},
		"a repeated key": {
			[]string{sales, sales + verified, "crm, table: customers, key: [id], columns: {id: integer, region: text}",
				"sales, table: orders, key: [customer], columns: {customer: integer, owner: text}", "customers.id", "customers.customer", "customers.region", "customers.owner"},
			[]string{"catalog.yaml:3: ", `the key of model "customers" is not unique`}, true},
		"a wrong type": {[]string{crm, crm + verified, "region: text", "region: date"}, []string{"customers.region is declared as date"}, true},
		"a refused verification identity": {
			[]string{crm, crm + strings.Replace(verified, "correct-horse", wrongSecret, 1)}, []string{`source "crm"`, "refused the login"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := l.boot(t, c.edits...)
			if (err != nil) != c.fails {
				t.Errorf("got %v", err)
			}
			expectAll(t, fmt.Sprint(err, r.log()), c.want...)
		})
	}
}
