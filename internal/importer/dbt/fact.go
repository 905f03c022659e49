package dbt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/importer"
	"github.com/sutura-proxy/sutura-proxy/internal/importer/sqlexpr"
)

const metricTime = "metric_time"

// fact is a semantic model whose rows are aggregated along one time dimension, and all that they can be grouped by.
type fact struct {
	*site
	factKey
	joins []join
	names []string // of the items, in the order found
	items map[string][]item
}

type factKey struct {
	model *semanticModel
	time  *element // nil if it has none
	// overTime is for snapshots, cumulative metrics and offsets. MetricFlow takes their time dimension's own
	// name for metric_time, where a catalog would take it for any other dimension. So they do not have it.
	overTime bool
}

// item is a dimension or an entity, at the site where a fact finds it.
type item struct {
	*element
	at *site
}

func (b *builder) fact(key factKey) *fact {
	if b.facts[key] != nil {
		return b.facts[key]
	}
	called := string(key.model.Name)
	if key.time != nil && key.time.Name != key.model.Defaults.AggTimeDimension {
		called += "_by_" + string(key.time.Name)
	}
	if key.overTime {
		called += "_over_time"
	}
	f := &fact{site: b.newSite(key.model, called), factKey: key, items: map[string][]item{}}
	b.facts[key] = f
	if key.time != nil {
		f.add(metricTime, item{key.time, f.site})
	}
	f.offer(f.site, "", nil)
	for _, entity := range key.model.ownEntities() {
		f.offer(f.site, string(entity)+"__", []name{entity})
	}
	b.explore(f, f.site, "", []*semanticModel{key.model}, nil)
	return f
}

// ownEntities are those that a semantic model's own elements are named through.
func (s *semanticModel) ownEntities() (names []name) {
	if s.PrimaryEntity != "" {
		names = append(names, s.PrimaryEntity)
	}
	for _, entity := range s.Entities {
		if entity.Type != "foreign" && entity.Name != s.PrimaryEntity {
			names = append(names, entity.Name)
		}
	}
	return names
}

// offer names a site's elements through a path, but for the entities that the path goes through.
func (f *fact) offer(at *site, path string, through []name) {
	for _, e := range slices.Concat(at.of.Dimensions, at.of.Entities) {
		if !slices.Contains(through, e.Name) || slices.Contains(at.of.Dimensions, e) {
			f.add(path+string(e.Name), item{e, at})
		}
	}
}

func (f *fact) add(name string, found item) {
	if f.items[name] == nil {
		f.names = append(f.names, name)
	}
	f.items[name] = append(f.items[name], found)
}

// item prefers the fact's own element to one that a join leads to.
func (f *fact) item(name string) (item, error) {
	switch found := f.items[name]; {
	case len(found) == 0:
		return item{}, importer.Unfitf("no join that is carried leads from %s to %s", f.of, name)
	case len(found) > 1 && found[0].at != f.site:
		return item{}, importer.Unfitf("more than one join leads from %s to %s", f.of, name)
	default:
		return found[0], nil
	}
}

func (f *fact) isTime(i item) bool { return i.at == f.site && i.element == f.time }

// dimension is an item as a column of the view. Since metric_time has one type for all facts, it is never finer than a day.
func (f *fact) dimension(name string) (item, sqlexpr.Expr, error) {
	i, err := f.item(name)
	if err != nil {
		return i, sqlexpr.Expr{}, err
	}
	e, err := i.at.read(i.Expr, i.Name)
	switch g := i.grain(); {
	case err != nil || g == "":
	case name == metricTime:
		e, err = startOfPeriod(e, f.grain())
	default:
		e, err = startOfPeriod(e, g)
	}
	return i, e, err
}

// grain is the finest at which the fact's metrics can be asked.
func (f *fact) grain() grain {
	if f.time == nil || slices.Contains(clockGrains, f.time.grain()) {
		return day
	}
	return f.time.grain()
}

// factOf finds the fact that a measure aggregates.
func (b *builder) factOf(model *semanticModel, m *measure, overTime bool) (*fact, error) {
	wanted := cmp.Or(m.AggTimeDimension, model.Defaults.AggTimeDimension)
	time := named(model.Dimensions, wanted)
	switch {
	case b.tables[model] == nil:
		return nil, importer.Unfitf("%s is not carried", model)
	case time == nil && (wanted != "" || overTime), time != nil && time.grain() == "":
		return nil, importer.Unfitf("%s has no time dimension %q", model, wanted)
	case overTime && rank(time.grain()) < 0:
		return nil, importer.Unfitf("its time is by the %s, and a metric over time counts whole days", time.grain())
	}
	return b.fact(factKey{model, time, overTime}), nil
}

// namespace hands out names that differ, and that PostgreSQL does not cut short.
type namespace map[string]bool

func (n namespace) claim(wanted string) string {
	stem := fmt.Sprintf("%.56s", wanted)
	name := stem
	for i := 2; n[name]; i++ {
		name = fmt.Sprint(stem, "_", i)
	}
	n[name] = true
	return name
}
