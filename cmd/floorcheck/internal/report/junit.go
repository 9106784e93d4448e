package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit gives each result a suite. A first suite holds the verdict, since
// CI systems show a run in which everything was skipped as a success.
func writeJUnit(out io.Writer, v view) error {
	head := junitSuite{junitCounts: junitCounts{Name: v.Title}, Properties: []junitProperty{{"version", v.Version}}}
	for _, in := range v.Inputs {
		head.Properties = append(head.Properties, junitProperty{in.Role, strings.TrimSpace(in.Name + " " + in.Digest)})
	}
	head.Cases = []junitCase{statusCase(v.Title, "verdict", v.Status, true, v.Verdict)}
	all := junitSuites{junitCounts: junitCounts{Name: v.Title}, Suites: []junitSuite{head}}
	for _, r := range v.Results {
		suite := junitSuite{junitCounts: junitCounts{Name: strings.TrimSpace(r.Kind + " " + r.Subject)}}
		suite.Properties = []junitProperty{{"status", string(r.Status)}}
		suite.Cases = []junitCase{statusCase(suite.Name, "result", r.Status, r.Incomplete, r.Summary)}
		for _, f := range r.Findings {
			suite.Cases = append(suite.Cases, findingCase(r, f))
		}
		all.Suites = append(all.Suites, suite)
	}
	for i := range all.Suites {
		for _, c := range all.Suites[i].Cases {
			all.Suites[i].count(c)
			all.count(c)
		}
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	fmt.Fprintf(out, "%s%s\n", xml.Header, data)
	return err
}

func statusCase(class, name string, status verify.Status, askedFor bool, message string) junitCase {
	c := junitCase{Class: class, Name: name}
	switch {
	case status == verify.Pass:
		c.Output = message
	case status == verify.Fail:
		c.Failure = &junitMessage{Message: message}
	case askedFor:
		c.Error = &junitMessage{Message: message}
	default:
		c.Skipped = &junitMessage{Message: message}
	}
	return c
}

func findingCase(r resultView, f findingView) junitCase {
	c := junitCase{Class: cmp.Or(f.Claim, r.Kind), Name: f.Name()}
	body := strings.Join(f.body(), "\n")
	switch {
	case f.Status == verify.Fail && !f.Known:
		c.Failure = &junitMessage{Message: f.Label, Type: f.Label, Text: body}
	case f.Status == verify.NotChecked, f.Known:
		c.Skipped = &junitMessage{Message: f.Label, Text: body}
	case f.Label != "":
		c.Output = f.Label + "\n" + body
	}
	return c
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
