package pgvalue

import "github.com/sutura-proxy/sutura-proxy/internal/sqltype"

// Format is PostgreSQL's text output for a session in a zone, with DateStyle ISO and IntervalStyle
// postgres. NULL has none, and gives the empty string.
func (v Value) Format(z Zone) string {
	switch {
	case v.Null:
		return ""
	case v.Type.Array:
		if elements, err := Elements(v); err == nil {
			return arrayLiteral(elements, func(e Value) string { return e.Format(z) })
		}
	case v.Type.Kind == sqltype.Bool:
		return v.Text[:1]
	case v.Type.Kind == sqltype.Timestamptz:
		return string(AppendTimestamp(nil, sqltype.Timestamptz, v.micros(), z))
	case v.Type.Kind == sqltype.Interval:
		months, days, micros := v.Interval()
		return string(AppendInterval(nil, months, days, micros))
	}
	return v.Text
}
