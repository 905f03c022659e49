package session

import (
	"context"

	pg_query "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/rows"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// copiedQuery returns what COPY TO STDOUT reads. Any other COPY is left whole, to be refused.
func copiedQuery(st semantic.Statement, node *pg_query.CopyStmt) semantic.Statement {
	switch {
	case node.IsFrom || node.IsProgram || node.Filename != "":
		return st
	case node.Query != nil:
		return st.With(node.Query)
	default:
		return st.With(selectFrom(node.Relation, node.Attlist))
	}
}

func selectFrom(view *pg_query.RangeVar, columns []*pg_query.Node) *pg_query.Node {
	if len(columns) == 0 {
		columns = []*pg_query.Node{pg_query.MakeAStarNode()}
	}
	selected := &pg_query.SelectStmt{
		FromClause:  []*pg_query.Node{{Node: &pg_query.Node_RangeVar{RangeVar: view}}},
		LimitOption: pg_query.LimitOption_LIMIT_OPTION_DEFAULT,
		Op:          pg_query.SetOperation_SETOP_NONE,
	}
	for _, column := range columns {
		reference := pg_query.MakeColumnRefNode([]*pg_query.Node{column}, view.Location)
		selected.TargetList = append(selected.TargetList, pg_query.MakeResTargetNodeWithVal(reference, view.Location))
	}
	return &pg_query.Node{Node: &pg_query.Node_SelectStmt{SelectStmt: selected}}
}

func (s *Session) copyOut(ctx context.Context, p *portal, node *pg_query.CopyStmt, out Receiver) (tag string, err error) {
	layout, err := newCopyLayout(node.Options, p.query.Columns)
	if err != nil {
		return "", err
	}
	source := &portal{trail: p.trail, query: p.query, result: textResult(p.query.Columns)}
	defer source.close()
	if layout.format == copyBinary {
		source.result.Formats = binaryFormats(len(p.query.Columns))
	}
	copied := &copier{Receiver: out, layout: layout}
	count, err := s.send(ctx, source, noLimit, copied)
	if err != nil {
		return "", err
	}
	return countedTag("COPY", count), copied.finish()
}

// The frame of the binary format: a signature, no flags and no extension; then a tuple count of -1.
const (
	binaryHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	binaryTrailer = "\xff\xff"
)

// copier turns rows into COPY's data, with one CopyData for each, as clients expect.
type copier struct {
	Receiver
	layout copyLayout
	begun  bool
	data   []byte
}

func (c *copier) Row(row Row) error {
	if err := c.begin(); err != nil {
		return err
	}
	if c.layout.format == copyBinary {
		return c.flush(append(c.data, row.tuple()...))
	}
	return c.flush(c.layout.appendRow(c.data, row))
}

// begin waits for the first row, so that nothing is sent before the audit record is written.
func (c *copier) begin() error {
	if c.begun {
		return nil
	}
	c.begun = true
	if c.layout.format == copyBinary {
		c.CopyBegin(rows.Binary, len(c.layout.columns))
		c.data = append(c.data, binaryHeader...) // it shares the first row's message
		return nil
	}
	c.CopyBegin(rows.Text, len(c.layout.columns))
	if c.layout.header {
		return c.flush(c.layout.appendHeader(c.data))
	}
	return nil
}

func (c *copier) finish() error {
	if err := c.begin(); err != nil {
		return err
	}
	if c.layout.format == copyBinary {
		if err := c.flush(append(c.data, binaryTrailer...)); err != nil {
			return err
		}
	}
	c.CopyDone()
	return nil
}

func (c *copier) flush(data []byte) error {
	c.data = data[:0]
	return c.CopyData(data)
}
