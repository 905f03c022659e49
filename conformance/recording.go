package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Recording holds PostgreSQL's answers to a file of cases, by name, so that no server is needed to judge one.
type Recording map[string]Answer

// Format writes a line of columns and a line for each row, in the order of the cases.
func (r Recording) Format(cases []Case) string {
	var text strings.Builder
	for _, c := range cases {
		answer, recorded := r[c.Name]
		if !recorded {
			continue
		}
		columns, _ := json.Marshal(answer) // strings and numbers always encode
		lines := []string{caseStart + c.Name + "\n", string(columns) + "\n"}
		for _, row := range answer.Rows {
			lines = append(lines, row.String()+"\n")
		}
		if !c.Ordered {
			slices.Sort(lines[2:])
		}
		text.WriteString(strings.Join(lines, ""))
	}
	return text.String()
}

// ParseRecording reads what Format wrote.
func ParseRecording(text string) (Recording, error) {
	recording := Recording{}
	for _, block := range blocks(text) {
		name, body, _ := strings.Cut(block, "\n")
		decoder := json.NewDecoder(strings.NewReader(body))
		var answer Answer
		err := decoder.Decode(&answer)
		for err == nil && decoder.More() {
			var row Row
			err = decoder.Decode(&row)
			answer.Rows = append(answer.Rows, row)
		}
		if err != nil {
			return nil, fmt.Errorf("the recording of %s: %w", name, err)
		}
		recording[name] = answer
	}
	return recording, nil
}
