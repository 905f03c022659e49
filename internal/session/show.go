package session

import "strings"

func showsAll(name string) bool { return strings.EqualFold(name, "all") }

func showResult(name string) (Result, error) {
	if showsAll(name) {
		return textResult(textColumns("name", "setting", "description")), nil
	}
	p, err := findParameter(name)
	if err != nil {
		return Result{}, err
	}
	return textResult(textColumns(p.name)), nil
}

func (s *Session) show(p *portal, name string) (*cursor, error) {
	if !showsAll(name) {
		value, _ := s.setting(name) // showResult has found it
		return s.holdText(p, [][]string{{value}})
	}
	table := make([][]string, len(parameters))
	for i, each := range parameters {
		table[i] = []string{each.name, s.value(&each), each.description}
	}
	return s.holdText(p, table)
}
