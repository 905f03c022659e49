package bench_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

var began = time.Now()

func (b bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format, args...) }

// progress is a comment, so that the whole output can be pasted.
func (b bench) progress(step string) {
	b.printf("<!-- %s: %s -->\n", time.Since(began).Round(time.Second), step)
}

func (b bench) printSetting() {
	s := b.connect(b.databaseURL(whole))
	defer s.close()
	kilobytes, _ := strconv.ParseFloat(procField("meminfo", "MemTotal"), 64)
	b.printf("\nTPC-H scale %g on PostgreSQL %s, all on one machine: %d cores of %s, %.0f GiB, %s/%s, %s.\n\n",
		b.scale, s.ParameterStatus("server_version"), runtime.NumCPU(), procField("cpuinfo", "model name"),
		kilobytes/(1<<20), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// procField reads a value, without its unit, from one of Linux's files in /proc.
func procField(file, name string) string {
	text, _ := os.ReadFile("/proc/" + file)
	if match := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*?)(?: kB)?$`).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "unknown"
}

// row is a line of a table.
type row struct {
	label   string
	figures []float64
}

func line(label string, figures ...float64) row { return row{label, figures} }

// printTable takes its column heads as Markdown has them, between bars.
func (b bench) printTable(title, heads string, rows []row) {
	if len(rows) == 0 {
		return
	}
	b.printf("\n%s\n\n| %s |\n|---|%s\n", title, heads, strings.Repeat("--:|", strings.Count(heads, "|")))
	for _, r := range rows {
		b.printf("| %s | %s |\n", r.label, strings.Join(tree.Map(r.figures, figure), " | "))
	}
	b.printf("\n")
}

// withMeans adds a row with the geometric mean of each column.
func withMeans(rows []row) []row {
	if len(rows) == 0 {
		return nil
	}
	means := line("Geometric mean")
	for i := range rows[0].figures {
		means.figures = append(means.figures, geometricMean(tree.Map(rows, func(r row) float64 { return r.figures[i] })))
	}
	return append(rows, means)
}

func figure(value float64) string {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "–"
	case size < 10:
		return fmt.Sprintf("%.2f", value)
	case size < 100:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}
