// Package results is the outcome of a run of scenarios or checks, in the forms
// that CI systems read.
package results

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Item is the result of one scenario or check.
type Item struct {
	Name     string             `json:"name"`
	Passed   bool               `json:"passed"`
	Failures []string           `json:"failures,omitempty" doc:"Why it did not pass, a sentence each."`
	Reports  []reconnect.Report `json:"reports"`
}

// Results is what --json prints.
type Results struct {
	Items []Item `json:"items"`
}

// Failed counts the items that did not pass.
func (r Results) Failed() int {
	failed := 0
	for _, item := range r.Items {
		if !item.Passed {
			failed++
		}
	}
	return failed
}

// WriteJUnit writes the results as one JUnit suite. A failure's body is what
// detail says of its item.
func (r Results) WriteJUnit(w io.Writer, suite string, detail func(Item) string) error {
	type failure struct {
		Message string `xml:"message,attr"`
		Detail  string `xml:",chardata"`
	}
	type testcase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		Failure *failure `xml:"failure"`
	}
	document := struct {
		XMLName  xml.Name   `xml:"testsuite"`
		Name     string     `xml:"name,attr"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Cases    []testcase `xml:"testcase"`
	}{Name: suite, Tests: len(r.Items), Failures: r.Failed()}

	for _, item := range r.Items {
		entry := testcase{Name: item.Name, Class: suite}
		if !item.Passed {
			entry.Failure = &failure{Message: strings.Join(item.Failures, " "), Detail: detail(item)}
		}
		document.Cases = append(document.Cases, entry)
	}
	encoded, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	return err
}
