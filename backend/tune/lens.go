package tune

import (
	"math"
	"strconv"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	maxDistinct = 2000
	// rareValue stands for every value past maxDistinct.
	rareValue = "\x00rare"
)

// Lens says which attributes matter to a question, so that a population needs
// few cohorts whatever its players send. The zero Lens sees none.
type Lens struct {
	split    string
	named    map[[2]string]bool // the names and lower-case values in overrides
	distinct map[string]bool    // the values of split seen so far
}

// NewLens sees the attribute to split by, and what the policies' overrides match.
func NewLens(split string, policies ...reconnect.Policy) *Lens {
	lens := &Lens{split: split, named: map[[2]string]bool{}, distinct: map[string]bool{}}
	for _, policy := range policies {
		for _, override := range policy.Overrides {
			for name, value := range override.When {
				lens.named[[2]string{name, strings.ToLower(value)}] = true
			}
		}
	}
	return lens
}

// Sees reports whether any value of an attribute can matter.
func (l *Lens) Sees(name string) bool {
	for named := range l.named {
		if named[0] == name {
			return true
		}
	}
	return name == l.split
}

// See gives the value that stands for an attribute's text in a cohort, or nil
// if it does not matter.
func (l *Lens) See(name, text string) any {
	named := len(l.named) > 0 && l.named[[2]string{name, strings.ToLower(text)}]
	if !named && (name != l.split || name == "") {
		return nil
	}
	number, err := strconv.ParseFloat(text, 64)
	// A build such as 1.10 is text: as a number it would be spelled differently.
	isNumber := err == nil && math.Abs(number) < 1e15 && strconv.FormatFloat(number, 'f', -1, 64) == text
	exact := named || l.distinct[text] || len(l.distinct) < maxDistinct
	if exact {
		l.distinct[text] = true
	}
	switch {
	case exact && isNumber:
		return number
	case exact:
		return text
	case isNumber:
		low, _ := rangeOf(number)
		return low
	default:
		return rareValue
	}
}
