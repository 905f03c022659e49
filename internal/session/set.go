package session

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	pg_query "github.com/pganalyze/pg_query_go/v6"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

// set is SET and RESET in all their forms.
func (s *Session) set(node *pg_query.VariableSetStmt, out Receiver) (tag string, err error) {
	if node.IsLocal {
		s.warnOutsideBlock("SET LOCAL", out)
	}
	switch node.Kind {
	case pg_query.VariableSetKind_VAR_SET_VALUE:
		return "SET", s.setValue(node, out)
	case pg_query.VariableSetKind_VAR_SET_MULTI:
		return "SET", s.setTransaction(node, out)
	case pg_query.VariableSetKind_VAR_SET_CURRENT:
		return "SET", s.setFrom(s.settings.current, node)
	case pg_query.VariableSetKind_VAR_SET_DEFAULT:
		return "SET", s.setFrom(s.initial, node)
	case pg_query.VariableSetKind_VAR_RESET:
		return "RESET", s.setFrom(s.initial, node)
	case pg_query.VariableSetKind_VAR_RESET_ALL:
		s.resetAll()
		return "RESET", nil
	default:
		return "", refusal.New(refusal.SQLNotSupported, "this form of SET is not supported")
	}
}

// setConfigs carries out the calls of set_config in a portal's query, once.
func (s *Session) setConfigs(p *portal) error {
	for p.query != nil && p.assigned < len(p.query.Assignments) {
		call := p.query.Assignments[p.assigned]
		p.assigned++
		if err := s.assign(Setting{Name: call.Name, Value: call.Value}, call.Local); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) warnOutsideBlock(command string, out Receiver) {
	if !s.inBlock() {
		mistake := errOutsideBlock(command)
		s.warn(out, mistake.Code, mistake.Message)
	}
}

func (s *Session) setFrom(source settings, node *pg_query.VariableSetStmt) error {
	p, err := findSettable(node.Name)
	if err != nil {
		return err
	}
	return s.store(p, source.value(p), node.IsLocal)
}

func (s *Session) setValue(node *pg_query.VariableSetStmt, out Receiver) error {
	p, err := findSettable(node.Name)
	if err != nil {
		return err
	}
	if len(node.Args) > 1 && p.name != searchPath && p.name != dateStyle {
		return refusal.Mistake(refusal.InvalidParameterValue, "SET %s takes only one argument", node.Name)
	}
	items := make([]string, len(node.Args))
	for i, arg := range node.Args {
		items[i] = argumentText(p, arg)
	}
	if err := s.assign(Setting{Name: p.name, Value: strings.Join(items, ", ")}, node.IsLocal); err != nil {
		return err
	}
	if p.name == transactionIsolation {
		s.warnOfIsolation(out)
	}
	return nil
}

var plainIdentifier = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

func argumentText(p *parameter, arg *pg_query.Node) string {
	if cast := arg.GetTypeCast(); cast != nil { // the grammar has one only in SET TIME ZONE INTERVAL
		return intervalHours(literalText(cast.Arg))
	}
	text := literalText(arg)
	if p.name == searchPath && !plainIdentifier.MatchString(text) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// intervalHours respells an offset such as -08:30 as hours, because as text it would count west.
func intervalHours(interval string) string {
	hours, minutes, _ := strings.Cut(interval, ":")
	offset, err := time.ParseDuration(hours + "h" + cmp.Or(minutes, "0") + "m")
	if err != nil {
		return "INTERVAL " + interval // no zone has this name
	}
	return strconv.FormatFloat(offset.Hours(), 'f', -1, 64)
}

func (s *Session) setTransaction(node *pg_query.VariableSetStmt, out Receiver) error {
	switch node.Name {
	case "SESSION CHARACTERISTICS":
		return s.setModes("default_", node.Args, node.IsLocal)
	case "TRANSACTION":
		s.warnOutsideBlock("SET TRANSACTION", out)
		err := s.setModes("", node.Args, true)
		s.warnOfIsolation(out)
		return err
	default:
		return refusal.New(refusal.SQLNotSupported, "SET %s is not supported", node.Name)
	}
}

// setModes applies a list such as READ ONLY, DEFERRABLE. The parser names each for its parameter.
func (s *Session) setModes(prefix string, modes []*pg_query.Node, local bool) error {
	for _, mode := range modes {
		option := mode.GetDefElem()
		if err := s.assign(Setting{Name: prefix + option.Defname, Value: optionText(option)}, local); err != nil {
			return err
		}
	}
	return nil
}
