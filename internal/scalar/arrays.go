package scalar

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

var textType = sqltype.Of(sqltype.Text)

// items reads an array's items as texts. NULL is nil.
func items(array string) ([]*string, error) {
	values, err := pgvalue.Elements(pgvalue.Value{Type: sqltype.ArrayOf(textType), Text: array})
	texts := make([]*string, len(values))
	for i, v := range values {
		if !v.Null {
			texts[i] = &v.Text
		}
	}
	return texts, err
}

func textArray(texts []string) string {
	values := make([]pgvalue.Value, len(texts))
	for i, text := range texts {
		values[i] = pgvalue.Text(text)
	}
	return pgvalue.Array(textType, values).Text
}

// itemsOfArray turns an array into JSON, which DuckDB reads as a list.
func itemsOfArray(args []string) (string, error) {
	texts, err := items(args[0])
	if err != nil {
		return "", err
	}
	list, err := json.Marshal(texts)
	return string(list), err
}

// arrayOfItems takes a list, as JSON, and the type of its items.
func arrayOfItems(args []string) (string, error) {
	var texts []*string
	if err := json.Unmarshal([]byte(args[0]), &texts); err != nil {
		return "", err
	}
	t, _ := sqltype.Named(args[1])
	values := make([]pgvalue.Value, len(texts))
	for i, text := range texts {
		values[i] = pgvalue.Null(t)
		if text == nil {
			continue
		}
		var err error
		if values[i], err = pgvalue.Parse(t, *text, pgvalue.Clock{}); err != nil {
			return "", err
		}
	}
	return pgvalue.Array(t, values).Text, nil
}

// parseArray takes an array's text, the type of its items and a time zone.
func parseArray(args []string) (pgvalue.Value, pgvalue.Zone, error) {
	t, _ := sqltype.Named(args[1])
	zone, err := pgvalue.ParseZone(args[2])
	if err != nil {
		return pgvalue.Value{}, zone, err
	}
	array, err := pgvalue.Parse(sqltype.ArrayOf(t), args[0], pgvalue.Clock{Zone: zone, Now: time.Now()})
	return array, zone, err
}

func arrayInput(args []string) (string, error) {
	array, _, err := parseArray(args)
	return array.Text, err
}

func arrayOutput(args []string) (string, error) {
	array, zone, err := parseArray(args)
	if err != nil {
		return "", err
	}
	return array.Format(zone), nil
}

func arrayToString(args []string) (string, error) {
	texts, err := items(args[0])
	var present []string
	for _, text := range texts {
		if text != nil {
			present = append(present, *text)
		}
	}
	return strings.Join(present, args[1]), err
}

func stringToArray(args []string) (string, error) {
	switch {
	case args[0] == "":
		return textArray(nil), nil
	case args[1] == "":
		return textArray(args[:1]), nil
	}
	return textArray(strings.Split(args[0], args[1])), nil
}

func parseIdent(args []string) (string, error) {
	parts, err := pgvalue.ParseName(args[0])
	return textArray(parts), err
}
