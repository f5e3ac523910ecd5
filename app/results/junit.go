package results

import (
	"encoding/xml"
	"io"
	"strings"
)

type junitNote struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds float64    `xml:"time,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

// WriteJUnit writes the results as one JUnit suite. JUnit has one state between
// passed and failed, so what is unproven or allowed is skipped, with that word.
func (r Results) WriteJUnit(w io.Writer, suite string) error {
	document := struct {
		XMLName  xml.Name    `xml:"testsuite"`
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Cases    []junitCase `xml:"testcase"`
	}{Name: suite, Tests: len(r.Items), Failures: r.Failed(), Skipped: r.count(unproven) + r.count(allowed)}

	for _, item := range r.Items {
		entry := junitCase{Name: item.Name, Class: suite, Seconds: item.Took.Duration().Seconds()}
		switch item.standing() {
		case failed:
			entry.Failure = &junitNote{strings.Join(item.Failures, " "), item.Detail()}
		case unproven:
			entry.Skipped = &junitNote{"unproven: " + strings.Join(item.Unproven, " "), item.Detail()}
		case allowed:
			entry.Skipped = &junitNote{"allowed: " + strings.Join(item.Allowed, "; "), item.Detail()}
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
