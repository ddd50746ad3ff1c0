package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
}

// JUnit has a test for each case, in the class of its stratum. It is red when
// the gate is: a case that failed and does not block is shown as skipped.
func JUnit(r *gate.Result) ([]byte, error) {
	var report junitReport
	add := func(c junitCase) { report.Suite.Cases = append(report.Suite.Cases, c) }
	listed := map[string]bool{}
	for _, f := range r.Findings() {
		c := junitCase{Class: f.Case.Stratum, Name: f.Case.ID}
		message := &junitMessage{fmt.Sprintf("%s: check %s: %s", f.Standing, f.First.Check, f.Detail())}
		switch f.Standing {
		case gate.Blocks:
			c.Failure = message
			report.Failures++
		case gate.Ungraded:
			c.Error = message
			report.Errors++
		default:
			c.Skipped = message
			report.Skipped++
		}
		add(c)
		listed[c.Name] = true
	}
	for _, stage := range r.Stages() {
		for _, c := range stage.Run.Cases {
			if !listed[c.ID] {
				add(junitCase{Class: c.Stratum, Name: c.ID})
				listed[c.ID] = true
			}
		}
	}
	if over := r.Ruling().CostThatIs(grade.Failed); over != "" {
		add(junitCase{Class: "benchcol", Name: "cost", Failure: &junitMessage{over}})
		report.Failures++
	}
	if r.Verdict() == grade.Unknown && (r.Error != "" || report.Errors == 0) {
		add(junitCase{Class: "benchcol", Name: "run", Error: &junitMessage{cmp.Or(r.Error, r.Headline())}})
		report.Errors++
	}
	slices.SortFunc(report.Suite.Cases, func(a, b junitCase) int { return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Name, b.Name)) })
	report.Tests = len(report.Suite.Cases)
	report.Suite.Name, report.Suite.junitCounts = "benchcol", report.junitCounts
	encoded, err := xml.MarshalIndent(report, "", "  ")
	return fmt.Appendf([]byte(xml.Header), "%s\n", encoded), err
}
