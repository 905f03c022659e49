package pgformat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sutura-proxy/sutura-proxy/internal/refusal"
)

var numberWords = vocabulary{keywords: spellings(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V")}

// NumberPattern is a pattern for numbers. Each 9, 0 and decimal point in it is a slot.
type NumberPattern struct {
	tokens       []token
	whole        int // slots before the point
	decimals     int
	zerosFrom    int // the first slot before the point that pads with a zero; whole if none does
	keptDecimals int // those up to the last 0, which FM does not drop
	compact      bool
	sign         string // S, PR, MI or SG, which replace the usual space or minus
	signLeads    bool
}

// ParseNumberPattern reads a pattern of 9 0 . , D G FM S MI PL SG PR and literal text.
func ParseNumberPattern(pattern string) (NumberPattern, error) {
	p := NumberPattern{tokens: numberWords.split(pattern)}
	var slots, signs string
	for _, t := range p.tokens {
		switch t.keyword {
		case "9", "0", ".", "D":
			if t.slot() != "." && strings.Contains(signs, "PR") {
				return p, refusal.Mistake(refusal.SyntaxError, `%q must be ahead of "PR"`, t.text)
			}
			p.signLeads = p.signLeads || p.sign == "S" && !strings.Contains(slots+t.slot(), ".")
			slots += t.slot()
		case "S", "PR", "MI", "SG":
			p.sign = t.keyword
			fallthrough
		case "PL":
			signs += t.keyword + " "
		case "FM":
			p.compact = true
		case ",", "G":
			slots += ","
		case "":
		default:
			return p, unsupported(t.text, "a number")
		}
	}
	whole, decimals, _ := strings.Cut(strings.ReplaceAll(slots, ",", ""), ".")
	p.whole, p.decimals = len(whole), len(decimals)
	p.zerosFrom, p.keptDecimals = strings.Index(whole+"0", "0"), strings.LastIndex(decimals, "0")+1
	return p, checkNumberPattern(slots, strings.Fields(signs))
}

func (t token) slot() string { return choose(t.keyword == "D", ".", t.keyword) }

func checkNumberPattern(slots string, signs []string) error {
	switch whole, decimals, hasPoint := strings.Cut(slots, "."); {
	case strings.Count(slots, ".") > 1:
		return refusal.Mistake(refusal.SyntaxError, "multiple decimal points")
	case hasPoint && decimals == "":
		return unsupported("a decimal point with no digit after it", "a number")
	case hasPoint && strings.HasSuffix(whole, ","), strings.Contains(decimals, ","):
		return unsupported("a group separator next to or after the decimal point", "a number")
	case len(signs) > 1 && (slices.Contains(signs, "S") || slices.Contains(signs, "PR")):
		return unsupported("S or PR together with another sign", "a number")
	}
	return nil
}

// Decimals is the number of digits to which Format's argument must be rounded.
func (p NumberPattern) Decimals() int { return p.decimals }

// FormatFloat writes a float of which only so many digits count. The text ends where they do.
func (p NumberPattern) FormatFloat(f float64, significant int) string {
	whole := strings.TrimLeft(strconv.FormatFloat(f, 'f', 0, 64), "+-")
	text := strconv.FormatFloat(f, 'f', max(min(p.decimals, significant-len(whole)), 0), 64)
	return p.Format(strings.Replace(strings.TrimPrefix(text, "+"), "Inf", "Infinity", 1))
}

// Format writes a number such as -12.50.
func (p NumberPattern) Format(number string) string {
	number, negative := strings.CutPrefix(number, "-")
	cells, blank := p.cells(number), choose(p.compact, "", " ")
	before, after := p.signs(negative, blank)
	var out strings.Builder
	slot, inDigits := 0, false
	for _, t := range p.tokens {
		switch t.keyword {
		case "9", "0", ".", "D":
			if slot == len(cells) {
				return out.String()
			}
			cell := cells[slot]
			if cell != "" {
				out.WriteString(before)
				before = ""
			}
			out.WriteString(choose(cell == "", blank, cell))
			if slot++; slot == len(cells) && (p.decimals == 0 || slot > p.whole) {
				out.WriteString(after)
			}
			inDigits = cell != "" && cell != "."
		case ",", "G":
			out.WriteString(choose(inDigits, ",", blank))
		case "MI":
			out.WriteString(choose(negative, "-", blank))
		case "PL":
			out.WriteString(choose(negative, blank, "+"))
		case "SG":
			out.WriteString(choose(negative, "-", "+"))
		case "":
			out.WriteString(t.text)
		}
	}
	return out.String()
}

// signs returns what goes right before the first digit, and right after the last slot.
func (p NumberPattern) signs(negative bool, blank string) (before, after string) {
	switch sign := choose(negative, "-", "+"); p.sign {
	case "S":
		return choose(p.signLeads, sign, ""), choose(p.signLeads, "", sign)
	case "PR":
		return choose(negative, "<", blank), choose(negative, ">", blank)
	case "MI", "SG":
		return "", ""
	}
	return choose(negative, "-", blank), ""
}

// cells gives each slot its character, or none where it is blank.
func (p NumberPattern) cells(number string) []string {
	whole, decimals, hasPoint := strings.Cut(number, ".")
	if len(whole) > p.whole {
		hasPoint = p.decimals > 0
		whole, decimals = strings.Repeat("#", p.whole), strings.Repeat("#", len(decimals))
	}
	shown := decimals
	if p.compact {
		shown = decimals[:max(len(strings.TrimRight(decimals, "0")), min(p.keptDecimals, len(decimals)))]
	}
	if whole == "0" && shown != "" && p.zerosFrom == p.whole {
		whole = ""
	}
	whole = strings.Repeat("0", max(p.whole-p.zerosFrom-len(whole), 0)) + whole
	cells := append(make([]string, p.whole-len(whole)), strings.Split(whole, "")...)
	if !hasPoint {
		return cells
	}
	dropped := choose(p.compact && p.keptDecimals <= len(decimals), p.decimals-len(shown), 0)
	return slices.Concat(cells, strings.Split("."+shown, ""), make([]string, dropped))
}
