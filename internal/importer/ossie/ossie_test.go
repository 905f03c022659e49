package ossie

import (
	"testing"

	"github.com/sutura-proxy/sutura-proxy/internal/importer/importertest"
)

func TestSuite(t *testing.T) {
	importertest.Run(t, importertest.Subject{Provider: at("shop.yaml"), View: "orders", Status: "status", Region: "customers__region"})
}

func TestMeaning(t *testing.T) {
	served := importertest.NewLab(t, importertest.Shop).Serve(t, at("shop.yaml"))
	served.Answers(t, "select doubled_net, per_buyer, mean_net from orders",
		"select sum((amount - 1) * 2), count(id)::float8 / count(distinct customer_id), sum(amount - 1) / count(*) + min(id) from orders")
	served.Answers(t, "select half_id, revenue from orders", "select id / 2.0, sum(amount) from orders group by 1")
	served.Answers(t, "select regions from customers", "select count(distinct region) from customers")
	for what, why := range map[string]string{
		"metric per_customer":  "both orders and customers",
		"metric per_row":       "which dataset's rows",
		"metric in_tableau":    "no expression in",
		"metric orders.spread": "cannot use this aggregate",
		"dataset recent":       "reads a query",
	} {
		served.Omits(t, what, why)
	}
}
