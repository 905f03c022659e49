package datahub

import (
	"cmp"
	"errors"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/metadata"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

type metric struct {
	ID   string
	Info struct {
		properties
		Expression struct {
			Dialects []struct{ Dialect, Expression string }
		}
	}
	marks
	SemanticModel       *struct{ URN string }
	MetricRelationships struct{ DerivedFrom []edge }
	MetricUpstreams     struct{ DatasetUpstreams []edge }
}

type edge struct{ Destination struct{ URN string } }

func metricsOf(metrics []metric, draft *importer.Draft) (all []metadata.Metric) {
	for _, m := range metrics {
		name := cmp.Or(m.Info.Name, m.ID)
		if sql, err := m.sql(); err != nil {
			draft.Omit("metric "+name, "%s", err)
		} else {
			reads := tree.Map(m.MetricUpstreams.DatasetUpstreams, func(e edge) string { return e.Destination.URN })
			all = append(all, metadata.Metric{Name: name, Notes: m.notes(m.Info.Description), SQL: sql, Reads: reads})
		}
	}
	return all
}

// sql fails where a name in the text may look like a column and be something else.
func (m metric) sql() (string, error) {
	switch {
	case m.SemanticModel != nil:
		return "", errors.New("it reads the fields of a semantic model, not columns; import it from the tool that defines that model")
	case len(m.MetricRelationships.DerivedFrom) > 0:
		return "", errors.New("it is derived from other metrics, and does not say which of its names they are")
	}
	for _, written := range m.Info.Expression.Dialects {
		if written.Dialect == "ANSI_SQL" {
			return written.Expression, nil
		}
	}
	return "", errors.New("it has no expression in the dialect ANSI_SQL")
}
