// Package loopback says whether traffic to a host stays on this machine, where it needs no TLS.
package loopback

import (
	"net/netip"
	"strings"
)

// Host reports whether host is localhost or a loopback address. It asks no resolver, whose answer
// could change.
func Host(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
