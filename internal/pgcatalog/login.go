package pgcatalog

import (
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
)

const hiddenPassword = "********"

func (c *catalog) userName() string { return pgvalue.Name(c.User).Text }

func (c *catalog) database() []record {
	const utf8, defaultTablespace = 6, 1663
	return []record{{
		"oid": databaseOID, "datname": pgvalue.Name(c.Database).Text, "datdba": ownerOID, "encoding": utf8,
		"datallowconn": true, "datconnlimit": -1, "dattablespace": defaultTablespace,
		"datlocprovider": "b", "datcollate": "C", "datctype": "C", "datlocale": "C.UTF-8", "datcollversion": 1,
	}}
}

func (c *catalog) role() []record {
	return c.unlessOwner(record{
		"oid": callerOID, "rolname": c.userName(), "rolcanlogin": true, "rolinherit": true, "rolconnlimit": -1, "rolpassword": hiddenPassword,
		"rolsuper": false, "rolcreaterole": false, "rolcreatedb": false, "rolreplication": false, "rolbypassrls": false,
	})
}

func (c *catalog) user() []record {
	return c.unlessOwner(record{
		"usesysid": callerOID, "usename": c.userName(), "passwd": hiddenPassword,
		"usesuper": false, "usecreatedb": false, "userepl": false, "usebypassrls": false,
	})
}

// unlessOwner keeps role names unique, which clients' scalar subqueries rely on.
func (c *catalog) unlessOwner(r record) []record {
	if c.User == ownerName {
		return nil
	}
	return []record{r}
}

func (c *catalog) settings() (all []record) {
	for _, s := range c.Settings() {
		r := record{
			"name": s.Name, "setting": s.Value, "boot_val": s.Default, "reset_val": s.Reset, "short_desc": s.Description,
			"category": "Client Connection Defaults", "context": "user", "vartype": "string", "source": "default", "pending_restart": false,
		}
		if s.ReadOnly {
			r["category"], r["context"] = "Preset Options", "internal"
		}
		if s.Value != s.Default {
			r["source"] = "session"
		}
		all = append(all, r)
	}
	return all
}

func (*catalog) timeZones() (all []record) {
	now := time.Now()
	for _, name := range pgvalue.ZoneNames() {
		zone, _ := pgvalue.ParseZone(name) // it knows each of them
		local := now.In(zone.Location())
		abbreviation, offset := local.Zone()
		all = append(all, record{
			"name": name, "abbrev": abbreviation, "is_dst": local.IsDST(),
			"utc_offset": pgvalue.Interval(0, 0, int64(offset)*time.Second.Microseconds()).Text,
		})
	}
	return all
}
