package openmetadata

import (
	"cmp"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/tables"
)

// described is what tables, columns and metrics all have. Tags and glossary terms share one list.
type described struct {
	Name, Description string
	Tags              []struct{ TagFQN, Source string }
}

type term struct{ FullyQualifiedName, Name, DisplayName, Description string }

type reader struct {
	draft *importer.Draft
	terms map[string]term // by full name
}

func newReader(terms []term) reader {
	r := reader{&importer.Draft{}, map[string]term{}}
	for _, t := range terms {
		r.terms[t.FullyQualifiedName] = t
	}
	return r
}

func (r reader) notes(d described) tables.Notes {
	notes := tables.Notes{Description: d.Description}
	for _, tag := range d.Tags {
		if t, ok := r.terms[tag.TagFQN]; ok && tag.Source == "Glossary" {
			notes.AddTerm(cmp.Or(t.DisplayName, t.Name), t.Description)
		} else {
			notes.Labels = append(notes.Labels, tag.TagFQN)
		}
	}
	return notes
}
