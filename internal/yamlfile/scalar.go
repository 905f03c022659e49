package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

func (d decoder) scalar(v value, set func(text []byte) error) bool {
	if !d.expect(v, scalar) {
		return false
	}
	text, ok := d.expand(v)
	if !ok {
		return false
	}
	err := set([]byte(text))
	if problem, ok := errors.AsType[Problem](err); ok {
		d.problems.Add(v.at, v.name+" "+problem.Message, problem.Fix)
	} else if err != nil {
		d.problems.Add(v.at, fmt.Sprintf("%s is not valid: %v", v.name, err), "Correct the value.")
	}
	return err == nil
}

var booleans = map[string]bool{"true": true, "false": false}

func setBasic(into reflect.Value, text string) error {
	switch {
	case into.Kind() == reflect.String:
		into.SetString(text)
	case into.Kind() == reflect.Bool:
		truth, ok := booleans[strings.ToLower(text)]
		if !ok {
			return Problem{Message: "is neither true nor false", Fix: "Write true or false."}
		}
		into.SetBool(truth)
	case into.CanInt():
		number, err := strconv.ParseInt(text, 10, into.Type().Bits())
		if err != nil {
			return Problem{Message: "is not a whole number in range", Fix: "Write it in digits only, such as 1000."}
		}
		into.SetInt(number)
	default:
		panic(fmt.Sprintf("yamlfile: a field cannot have the type %s", into.Type()))
	}
	return nil
}
