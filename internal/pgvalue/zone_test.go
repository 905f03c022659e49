package pgvalue_test

import (
	"testing"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

func TestZonesAgreeWithPostgreSQL(t *testing.T) {
	for name, wantFixed := range map[string]bool{
		"utc": true, "GMT": true, "etc/gmt+5": true, "gmt-05:00": true, "UTC+3": true, "+05:30": true, "-8": true, "5.5": true, "0": true,
		"<-08>+08": true, "america/port-au-prince": false, "EUROPE/AMSTERDAM": false, "Asia/Kolkata": false, "EST5EDT": false,
	} {
		t.Run(name, func(t *testing.T) {
			o := newOracle(t, name)
			z := o.clock.Zone
			if shown, _ := o.ask("show timezone", nil, nil, 0); z.Name() != string(shown[0]) {
				t.Errorf("named %s, want %s", z.Name(), shown[0])
			}
			o.agree(t, sqltype.Of(sqltype.Timestamptz), "2020-07-01 12:00")
			_, located := time.Now().In(z.Location()).Zone()
			if offset, fixed := z.Offset(); fixed != wantFixed || (fixed && offset != located) {
				t.Errorf("offset %d, fixed %t; its location has %d", offset, fixed, located)
			}
			if again, err := pgvalue.ParseZone(z.Name()); again != z {
				t.Errorf("its name parses to %v, %v", again, err)
			}
		})
	}
}

func TestUTCIsTheZeroZone(t *testing.T) {
	if z, err := pgvalue.ParseZone("utc"); err != nil || z != (pgvalue.Zone{}) {
		t.Errorf("got %v, %v", z, err)
	}
}

func TestUnknownZonesAreRejected(t *testing.T) {
	for _, name := range []string{"", "Mars/Olympus", "Local", "../zoneinfo/UTC", "PST", "NaN", "25", "GMT+99", "ABC5DEF,M3.2.0,M11.1.0"} {
		if z, err := pgvalue.ParseZone(name); codeOf(err) != "22023" {
			t.Errorf("%q: got %v, %v", name, z, err)
		}
	}
}
