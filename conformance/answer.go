package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// Answer is what a server gave for a statement: rows, or a failure.
type Answer struct {
	Params  []uint32 `json:"params,omitempty"` // the OIDs that it inferred
	Names   []string `json:"names,omitempty"`
	Types   []uint32 `json:"types,omitempty"`
	Code    string   `json:"sqlstate,omitempty"`
	Rows    []Row    `json:"-"`
	Refusal string   `json:"-"`
	Message string   `json:"-"`
	Hint    string   `json:"-"`
}

// Row holds cells as text, and nil for NULL.
type Row []*string

func (r Row) String() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // strings always encode
	return strings.TrimSpace(text.String())
}

func (a Answer) failure() string { return fmt.Sprintf("%s %s (%s)", a.Code, a.Refusal, a.Message) }

// Check returns how got differs from what the case expects, given the reference's answer.
func (c Case) Check(got, want Answer) error {
	switch {
	case c.Refused != "":
		return c.checkRefusal(got)
	case want.Code != "":
		return fmt.Errorf("the reference failed with %s", want.failure())
	case got.Code != "":
		return fmt.Errorf("failed with %s", got.failure())
	}
	if err := c.checkColumns(got, want); err != nil {
		return err
	}
	return c.checkRows(got, want)
}

func (c Case) checkRefusal(got Answer) error {
	switch {
	case got.Code == "":
		return fmt.Errorf("answered with %d rows, want the refusal %s", len(got.Rows), c.Refused)
	case c.Refused != got.Refusal && c.Refused != got.Code:
		return fmt.Errorf("failed with %s, want %s", got.failure(), c.Refused)
	case got.Refusal != "" && got.Hint == "":
		return fmt.Errorf("the refusal %s has no hint", got.Refusal)
	}
	return nil
}

func (c Case) checkColumns(got, want Answer) error {
	typeOf := typeName
	if c.Means != "" {
		typeOf = familyName
	} else if !slices.Equal(got.Names, want.Names) {
		return fmt.Errorf("columns %q, want %q", got.Names, want.Names)
	}
	if have, need := tree.Map(got.Types, typeOf), tree.Map(want.Types, typeOf); !slices.Equal(have, need) {
		return fmt.Errorf("types %q, want %q", have, need)
	}
	if have, need := tree.Map(got.Params, typeOf), tree.Map(want.Params, typeOf); have != nil && !slices.Equal(have, need) {
		return fmt.Errorf("parameters %q, want %q", have, need)
	}
	return nil
}

func typeName(oid uint32) string {
	if t, known := sqltype.FromOID(oid); known {
		return t.String()
	}
	return fmt.Sprint("OID ", oid)
}

func familyName(oid uint32) string {
	switch kind := kindOf(oid); {
	case kind.IsNumber():
		return "a number"
	case kind.IsText():
		return "a text"
	}
	return typeName(oid)
}

// kindOf is Unknown for an array, whose text is compared as it is.
func kindOf(oid uint32) sqltype.Kind {
	if t, _ := sqltype.FromOID(oid); !t.Array {
		return t.Kind
	}
	return sqltype.Unknown
}
