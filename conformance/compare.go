package conformance

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
)

// tolerance is how far two numbers of a column may be apart, as a share of their size. Exact ones have 0.
type tolerance float64

const (
	ofReals   tolerance = 1e-6
	ofDoubles tolerance = 1e-12
	ofInexact tolerance = 1e-14 // a quotient or a root, of at least 15 digits
)

// inexactScale is how many decimals the proxy gives a numeric whose decimals do not end.
const inexactScale = 20

func toleranceOf(a Answer, column int) tolerance {
	inexact := func(row Row) bool {
		_, decimals, _ := strings.Cut(*cmp.Or(row[column], new("")), ".")
		return len(decimals) >= inexactScale
	}
	switch kind := kindOf(a.Types[column]); {
	case kind == sqltype.Float4:
		return ofReals
	case kind == sqltype.Float8:
		return ofDoubles
	case kind == sqltype.Numeric && slices.ContainsFunc(a.Rows, inexact):
		return ofInexact
	}
	return 0
}

func (t tolerance) admits(got, want *string) bool {
	if got == nil || want == nil || *got == *want {
		return (got == nil) == (want == nil)
	}
	a, errA := strconv.ParseFloat(*got, 64)
	b, errB := strconv.ParseFloat(*want, 64)
	margin := math.Min(math.Abs(a), math.Abs(b)) * float64(t)
	if t == ofInexact {
		margin += math.Pow10(-inexactScale)
	}
	return errA == nil && errB == nil && !math.IsInf(a-b, 0) && math.Abs(a-b) <= margin
}

// matcher pairs the rows of two answers: by their exact cells first, and then by the others.
type matcher struct {
	types      []uint32
	tolerances []tolerance
	ordered    bool
}

func (m matcher) key(position int, row Row) string {
	exact := make(Row, len(row))
	for i, cell := range row {
		switch {
		case m.tolerances[i] != 0:
		case cell != nil && kindOf(m.types[i]) == sqltype.Numeric && strings.Contains(*cell, "."):
			exact[i] = new(strings.TrimSuffix(strings.TrimRight(*cell, "0"), "."))
		case cell != nil:
			exact[i] = cell
		}
	}
	if m.ordered {
		return fmt.Sprint(position, exact)
	}
	return exact.String()
}

func (m matcher) near(got, want Row) bool {
	for i, t := range m.tolerances {
		if t != 0 && !t.admits(got[i], want[i]) {
			return false
		}
	}
	return true
}

func (c Case) checkRows(got, want Answer) error {
	m := matcher{types: got.Types, ordered: c.Ordered}
	for i := range got.Types {
		m.tolerances = append(m.tolerances, toleranceOf(got, i))
	}
	extra, missing := m.unmatched(got.Rows, want.Rows)
	if count := cmp.Or(c.Any, len(want.Rows)); len(extra) > 0 || len(got.Rows) != count {
		const shown = 3
		return fmt.Errorf("%d rows, want %d; %d are wrong or out of place\n\tgot  %v\n\twant %v", len(got.Rows), count, len(extra),
			extra[:min(shown, len(extra))], missing[:min(shown, len(missing))])
	}
	return nil
}

func (m matcher) unmatched(got, want []Row) (extra, missing []Row) {
	waiting := map[string][]int{}
	for i, row := range want {
		waiting[m.key(i, row)] = append(waiting[m.key(i, row)], i)
	}
	missing = slices.Clone(want)
	for i, row := range got {
		candidates := waiting[m.key(i, row)]
		if found := slices.IndexFunc(candidates, func(n int) bool { return missing[n] != nil && m.near(row, missing[n]) }); found >= 0 {
			missing[candidates[found]] = nil
		} else {
			extra = append(extra, row)
		}
	}
	return extra, slices.DeleteFunc(missing, func(row Row) bool { return row == nil })
}
