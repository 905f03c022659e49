package pgcatalog

import (
	"hash/fnv"
	"math"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// The fixed objects that views refer to.
const (
	ownerName, ownerOID   = "postgres", 10
	publicName, publicOID = "public", 2200
	pgClassOID            = 1259
	heapOID               = 2
)

// The OIDs that are not PostgreSQL's own. A view takes three in a row, as a table does.
const (
	databaseOID = 16384 + iota
	callerOID
	firstViewOID
	oidsPerView = 3
	viewSlots   = (math.MaxInt32 - firstViewOID) / oidsPerView // some clients read an OID as signed
)

type view struct {
	semantic.View
	oid uint32
}

func (v view) arrayType() uint32 { return v.oid + 1 }
func (v view) rowType() uint32   { return v.oid + 2 }

// numbered derives each OID from the view's name, so that it is the same in every session and says
// nothing of the views that the caller cannot see.
func numbered(views []semantic.View) []view {
	taken, all := map[uint32]bool{}, make([]view, len(views))
	for i, v := range views {
		hash := fnv.New32a()
		hash.Write([]byte(v.Name))
		slot := hash.Sum32() % viewSlots
		for taken[slot] {
			slot = (slot + 1) % viewSlots
		}
		taken[slot], all[i] = true, view{v, firstViewOID + slot*oidsPerView}
	}
	return all
}

// comment tells a person or an agent what a column's type cannot: how to use a metric.
func comment(c semantic.ViewColumn) string {
	if !c.Metric {
		return c.Description
	}
	spellings, adds := "MEASURE or SUM", "does not add up"
	if c.Aggregate != "" && c.Aggregate != "SUM" {
		spellings = "MEASURE, SUM or " + c.Aggregate
	}
	if c.Additive {
		adds = "adds up"
	}
	return strings.TrimSpace(c.Description + " (Metric: " + spellings + " gives its certified value, which " + adds + " across groups.)")
}

// noted adds caveats and labels to a comment, a line each, since a comment is all that most tools show.
func noted(comment string, notes semantic.Notes) string {
	var lines []string
	if comment != "" {
		lines = append(lines, comment)
	}
	for _, caveat := range notes.Caveats {
		lines = append(lines, "Caveat: "+caveat)
	}
	if len(notes.Labels) > 0 {
		lines = append(lines, "Labels: "+strings.Join(notes.Labels, ", "))
	}
	return strings.Join(lines, "\n")
}
