package identity_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sutura-proxy/sutura-proxy/internal/identity"
)

var issued = time.Unix(0, 0)

// grants spells out what a scope leaves of two views, 100 rows, a minute and an hour.
func grants(s identity.Scope) string {
	var left []string
	for _, view := range []string{"a", "b"} {
		if s.AllowsView(view) {
			left = append(left, view)
		}
		for _, metric := range []string{"x", "y"} {
			if s.AllowsMetric(view, metric) {
				left = append(left, view+"."+metric)
			}
		}
	}
	return fmt.Sprint(left, s.MaxRows(100), s.Deadline(time.Minute), s.Expiry(issued, issued.Add(time.Hour)).Sub(issued))
}

func TestWhatAScopeLeaves(t *testing.T) {
	const all = "[a a.x a.y b b.x b.y] 100 1m0s 1h0m0s"
	for text, want := range map[string]string{
		"":                                      all,
		"openid view:a":                         all,
		"sutura:view:a":                         "[a a.x a.y] 100 1m0s 1h0m0s",
		"sutura:view:c":                         "[] 100 1m0s 1h0m0s",
		"sutura:metric:a.x sutura:view:b":       "[a a.x b b.x b.y] 100 1m0s 1h0m0s",
		"sutura:max_rows:5 sutura:max_rows:50":  "[a a.x a.y b b.x b.y] 5 1m0s 1h0m0s",
		"sutura:deadline:1s sutura:lifetime:1m": "[a a.x a.y b b.x b.y] 100 1s 1m0s",
		"sutura:max_rows:999 sutura:deadline:9h sutura:lifetime:99h": all,
	} {
		if scope, err := identity.ParseScope(text); err != nil || grants(scope) != want {
			t.Errorf("%q leaves %s, %v; want %s", text, grants(scope), err, want)
		}
	}
}

func TestAScopeThatCannotBeReadIsAnError(t *testing.T) {
	for word := range strings.FieldsSeq("views:a view: metric:a metric:a. metric:.x max_rows:0 max_rows:-1 max_rows:many deadline:5 lifetime:-1m") {
		if _, err := identity.ParseScope("openid sutura:" + word); err == nil {
			t.Errorf("%s was accepted", word)
		}
	}
}

func TestNoScopeWidensAnother(t *testing.T) {
	words := strings.Fields("view:a view:b metric:a.x metric:b.y max_rows:5 max_rows:500 deadline:1s deadline:1h lifetime:1m lifetime:9h")
	scopes := rapid.Map(rapid.SliceOf(rapid.SampledFrom(words)), func(picked []string) identity.Scope {
		scope, _ := identity.ParseScope(strings.Join(append([]string{""}, picked...), " sutura:"))
		return scope
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := scopes.Draw(t, "a"), scopes.Draw(t, "b")
		both, end := a.And(b), issued.Add(time.Hour)
		view, metric := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "view"), rapid.SampledFrom([]string{"x", "y"}).Draw(t, "metric")
		if both.AllowsMetric(view, metric) != (a.AllowsMetric(view, metric) && b.AllowsMetric(view, metric)) ||
			both.MaxRows(100) != a.MaxRows(b.MaxRows(100)) || both.MaxRows(100) > 100 ||
			both.Deadline(time.Minute) != a.Deadline(b.Deadline(time.Minute)) ||
			both.Expiry(issued, end) != a.Expiry(issued, b.Expiry(issued, end)) {
			t.Fatalf("%s and %s gave %s", grants(a), grants(b), grants(both))
		}
	})
}

func TestASecretCannotBePrinted(t *testing.T) {
	credential := identity.Credential{Login: identity.Login{Password: identity.NewSecret("hunter2")}}
	encoded, err := json.Marshal(credential)
	if printed := fmt.Sprintf("%v %+v %#v %s", credential, credential, credential, encoded); err != nil || strings.Contains(printed, "hunter2") {
		t.Errorf("got %s, %v", printed, err)
	}
}

func TestScrub(t *testing.T) {
	got := identity.NewSecret("a b&c").Scrub(`no "a b&c", a+b%26c or eyJhbGciOiJub25l.eyJzdWIi.c2ln, nor eyJhbGciOiJu…`)
	if want := `no "[secret]", [secret] or [secret], nor [secret]…`; got != want {
		t.Errorf("got %s", got)
	}
}
