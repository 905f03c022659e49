package pgvalue

import "strings"

// ZoneNames lists the IANA names that ParseZone knows, in order.
func ZoneNames() []string { return strings.Fields(zoneNames) }
