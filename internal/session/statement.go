package session

import (
	"slices"

	pg_query "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/semantic"
)

// maxKept bounds each of a session's prepared statements, portals and savepoints.
const maxKept = 10_000

func tooMany(things string) error {
	return refusal.Mistake(refusal.ProgramLimitExceeded, "a session can keep at most %d %s", maxKept, things)
}

// statement is parsed, and once it is prepared, described. Its Node is nil for empty text.
type statement struct {
	semantic.Statement
	redacted string
	params   []sqltype.Type
	oids     []uint32 // the parameters' types as the client knows them
	result   Result
	digest   string // of the bundle that gave the result; empty until it is prepared
}

func newStatement(parsed semantic.Statement) *statement {
	return &statement{Statement: parsed, redacted: parsed.Redacted()}
}

// Prepare parses and describes one statement. A parameter whose type is missing or zero has it
// inferred. The statement with the empty name lasts until the next one.
func (s *Session) Prepare(name, sql string, paramOIDs []uint32) error {
	s.CloseStatement("")
	parsed, err := s.parse(sql)
	if err != nil {
		return err
	}
	st := &statement{}
	switch len(parsed) {
	case 0:
	case 1:
		st = newStatement(parsed[0])
	default:
		return s.reject(sql, refusal.Mistake(refusal.SyntaxError, "cannot insert multiple commands into a prepared statement"))
	}
	t := s.newTrail(st.redacted)
	return s.attempt(t, func() error {
		if err := s.admit(st); err != nil && st.Node != nil {
			return err
		}
		return s.prepare(t.bundle, name, st, paramOIDs)
	})
}

// DescribeStatement returns the types of a prepared statement's parameters, and its columns.
func (s *Session) DescribeStatement(name string) (paramOIDs []uint32, result Result, err error) {
	st, err := s.statement(name)
	if err != nil {
		return nil, Result{}, s.Abort(err)
	}
	if st.result.HasRows && s.tx.status == Failed {
		return nil, Result{}, errFailedTransaction
	}
	// Asked afresh, because what a FETCH or an EXECUTE names may be younger than the statement.
	result, err = s.resultOf(st.Node, st.result.Columns)
	return st.oids, result, err
}

// CloseStatement forgets a prepared statement, if there is one of that name.
func (s *Session) CloseStatement(name string) { delete(s.statements, name) }

func (s *Session) statement(name string) (*statement, error) {
	if st, ok := s.statements[name]; ok {
		return st, nil
	}
	if name == "" {
		return nil, refusal.Mistake(refusal.InvalidStatementName, "unnamed prepared statement does not exist")
	}
	return nil, refusal.Mistake(refusal.InvalidStatementName, "prepared statement %q does not exist", name)
}

func (s *Session) prepare(bundle *semantic.Bundle, name string, st *statement, paramOIDs []uint32) error {
	declared, err := typesOf(paramOIDs)
	if err != nil {
		return err
	}
	if err := s.describe(bundle, st, declared); err != nil {
		return err
	}
	if st.oids, err = oidsOf(st.params, paramOIDs); err != nil {
		return err
	}
	switch {
	case s.statements[name] != nil:
		return refusal.Mistake(refusal.DuplicatePreparedStatement, "prepared statement %q already exists", name)
	case name != "" && len(s.statements) >= maxKept:
		return tooMany("prepared statements")
	}
	s.statements[name] = st
	return nil
}

func (s *Session) describe(bundle *semantic.Bundle, st *statement, declared []sqltype.Type) (err error) {
	shape := semantic.Shape{Params: declared}
	if query, ok := queryOf(st.Statement); ok && query.Node.GetExecuteStmt() == nil {
		if shape, err = bundle.Describe(query, s.env(bundle), declared); err != nil {
			return err
		}
	}
	st.params, st.digest = shape.Params, bundle.Digest()
	st.result, err = s.resultOf(st.Node, shape.Columns)
	return err
}

func typesOf(oids []uint32) ([]sqltype.Type, error) {
	types := make([]sqltype.Type, len(oids))
	for i, oid := range oids {
		var known bool
		if types[i], known = sqltype.FromOID(oid); !known {
			return nil, refusal.New(refusal.SQLNotSupported, "the type of parameter $%d, OID %d, is not supported", i+1, oid)
		}
	}
	return types, nil
}

// oidsOf keeps a declared OID, since several of them, such as name and bpchar, are read as one type.
func oidsOf(params []sqltype.Type, declared []uint32) ([]uint32, error) {
	oids := make([]uint32, len(params))
	for i, param := range params {
		switch {
		case param.Kind == sqltype.Unknown:
			return nil, refusal.Mistake(refusal.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
		case i < len(declared) && !slices.Contains(inferredOIDs, declared[i]):
			oids[i] = declared[i]
		default:
			oids[i] = param.OID()
		}
	}
	return oids, nil
}

var inferredOIDs = []uint32{0, sqltype.Of(sqltype.Unknown).OID()}

// prepareNamed is the PREPARE statement.
func (s *Session) prepareNamed(outer *portal, node *pg_query.PrepareStmt) error {
	oids := make([]uint32, len(node.Argtypes))
	for i, arg := range node.Argtypes {
		declared, err := namedType(arg.GetTypeName())
		if err != nil {
			return err
		}
		oids[i] = declared.OID()
	}
	return s.prepare(outer.trail.bundle, node.Name, &statement{Statement: outer.statement.With(node.Query), redacted: outer.statement.redacted}, oids)
}

// namedType drops a type's modifiers, as PostgreSQL does for a parameter.
func namedType(node *pg_query.TypeName) (sqltype.Type, error) {
	name := node.Names[len(node.Names)-1].GetString_().GetSval()
	kind, known := sqltype.FromInternalName(name)
	if name == "bpchar" || name == "name" {
		kind, known = sqltype.Text, true
	}
	if !known {
		return sqltype.Type{}, refusal.Mistake(refusal.UndefinedObject, "type %q does not exist", name)
	}
	return sqltype.Type{Kind: kind, Array: len(node.ArrayBounds) > 0}, nil
}

func (s *Session) deallocate(node *pg_query.DeallocateStmt) (tag string, err error) {
	if node.Isall {
		s.deallocateAll()
		return "DEALLOCATE ALL", nil
	}
	if _, err := s.statement(node.Name); err != nil {
		return "", err
	}
	s.CloseStatement(node.Name)
	return "DEALLOCATE", nil
}

func (s *Session) deallocateAll() {
	for name := range s.statements {
		if name != "" {
			s.CloseStatement(name)
		}
	}
}
