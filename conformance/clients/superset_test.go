package clients_test

import (
	"testing"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

// superset holds back the libraries whose later versions Superset 4.1 cannot start with.
func superset(t *testing.T) string {
	onlyInTestAll(t)
	return compose.Conda(t, "superset=4.1", "psycopg2", "flask-limiter<3.13", "marshmallow<4", "setuptools<81")
}

// The proxy is sent SUM of every metric, as Superset's menu offers. PostgreSQL is sent what that must mean.
func TestSuperset(t *testing.T) {
	prefix, s := superset(t), startServers(t)
	s.compare(t, func(t *testing.T, at server) string {
		average, distinct := "AVG", "COUNT_DISTINCT"
		if at == s.proxy {
			average, distinct = "SUM", "SUM"
		}
		return python(prefix, "use_superset.py", average, distinct).use(t, at)
	})
}
