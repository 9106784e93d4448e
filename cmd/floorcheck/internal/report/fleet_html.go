package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

var (
	//go:embed fleet.html
	fleetSource string
	//go:embed fleet.css
	fleetStyle template.CSS
)

func writeFleetHTML(out io.Writer, v fleetView) error {
	page, err := template.New("fleet").Funcs(template.FuncMap{
		"style": func() template.CSS { return pageStyle + fleetStyle },
		"class": func(s verify.Status) string { return strings.ReplaceAll(string(s), " ", "-") },
		"fleet": func() bool { return len(v.Machines) > 1 },
		"count": count,
		"list":  list,
		"plus":  func(a, b int) int { return a + b },
		"about": func() string { return whatAGateIs },
		"odd":   func() string { return oddGate },
	}).Parse(fleetSource)
	if err != nil {
		return err
	}
	return page.Execute(out, v)
}
