package datahub

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/tables"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

type dataset struct {
	URN                            string
	Properties, EditableProperties properties
	marks
	SchemaMetadata struct {
		PrimaryKeys []string
		Fields      []field
		ForeignKeys []struct {
			SourceFields, ForeignFields []field
			ForeignDataset              struct{ URN string }
		}
	}
	EditableSchemaMetadata struct{ EditableSchemaFieldInfo []field }
}

type properties struct{ Name, Description string }

type field struct {
	FieldPath, Description string
	IsPartOfKey            bool
	marks
}

// marks are the tags and terms that anything can have.
type marks struct {
	Tags struct {
		Tags []struct {
			Tag struct {
				URN        string
				Properties properties
			}
		}
	}
	GlossaryTerms struct {
		Terms []struct {
			Term struct {
				HierarchicalName string
				Properties       properties
			}
		}
	}
}

func (m marks) notes(description string) tables.Notes {
	notes := tables.Notes{Description: description}
	for _, t := range m.Tags.Tags {
		notes.Labels = append(notes.Labels, cmp.Or(t.Tag.Properties.Name, strings.TrimPrefix(t.Tag.URN, "urn:li:tag:")))
	}
	for _, t := range m.GlossaryTerms.Terms {
		notes.AddTerm(cmp.Or(t.Term.Properties.Name, t.Term.HierarchicalName), t.Term.Properties.Description)
	}
	return notes
}

var (
	datasetURN = regexp.MustCompile(`^urn:li:dataset:\([^,]+,([^.].*),\w+\)$`)
	// annotation is a part of a path such as [version=2.0].[type=string].status.
	annotation = regexp.MustCompile(`\[(version|type|key)=[^\]]*\]\.`)
)

func columnOf(path string) string { return annotation.ReplaceAllString(path, "") }

func (f field) column() string { return columnOf(f.FieldPath) }

func entriesOf(datasets []dataset, draft *importer.Draft) (entries []*metadata.Entry) {
	for _, d := range datasets {
		if found := datasetURN.FindStringSubmatch(d.URN); found != nil {
			entries = append(entries, d.entry(strings.Split(found[1], ".")))
		} else {
			draft.Omit("table "+d.URN, "its URN holds no name")
		}
	}
	return entries
}

func (d dataset) entry(name []string) *metadata.Entry {
	if last := len(name) - 1; strings.EqualFold(name[last], d.Properties.Name) {
		name[last] = d.Properties.Name // a URN is often in lower case
	}
	schema := d.SchemaMetadata
	e := &metadata.Entry{
		ID: d.URN, Name: name, Key: tree.Map(schema.PrimaryKeys, columnOf), ColumnNotes: map[string]tables.Notes{},
		Notes: d.notes(cmp.Or(d.EditableProperties.Description, d.Properties.Description)),
	}
	for _, f := range append(schema.Fields, d.EditableSchemaMetadata.EditableSchemaFieldInfo...) {
		e.ColumnNotes[f.column()] = edited(e.ColumnNotes[f.column()], f.notes(f.Description))
		if f.IsPartOfKey && len(schema.PrimaryKeys) == 0 {
			e.Key = append(e.Key, f.column())
		}
	}
	for _, key := range schema.ForeignKeys {
		e.ForeignKeys = append(e.ForeignKeys, metadata.ForeignKey{
			Columns: tree.Map(key.SourceFields, field.column), To: key.ForeignDataset.URN, ToColumns: tree.Map(key.ForeignFields, field.column),
		})
	}
	return e
}

// edited merges as DataHub's own pages do: an edit replaces the description, and adds to the rest.
func edited(ingested, edit tables.Notes) tables.Notes {
	return tables.Notes{
		Description: cmp.Or(edit.Description, ingested.Description),
		Labels:      tables.Union(ingested.Labels, edit.Labels),
		Terms:       tables.Union(ingested.Terms, edit.Terms),
	}
}
