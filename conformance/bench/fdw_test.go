package bench_test

import (
	"fmt"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

const foreignServer = `
	create server %[1]s foreign data wrapper postgres_fdw options (
		host '127.0.0.1', port '%[2]d', dbname '%[1]s', sslmode 'disable', use_remote_estimate 'true', fetch_size '50000');
	create user mapping for current_user server %[1]s options (user '%[3]s');
	import foreign schema public from server %[1]s into public`

// fdw is a database with no rows of its own, as the proxy and Trino have none.
func (b bench) fdw() contender {
	const hub = "hub"
	b.recreate(hub)
	b.exec(hub, "create extension postgres_fdw")
	for _, source := range sources {
		b.exec(hub, fmt.Sprintf(foreignServer, source, b.postgres.Port, compose.Superuser))
	}
	for _, t := range tables {
		b.exec(hub, "analyze "+t.name)
	}
	return b.direct("postgres_fdw", b.databaseURL(hub))
}
