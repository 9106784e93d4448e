package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/floorcheck/floorcheck/verify"
)

// A heatMap says how each claim fared with each gate.
type heatMap struct {
	Gates []string
	Rows  []heatRow
	Total heatRow
}

type heatRow struct {
	Claim string
	Cells []heatCell
}

type heatCell struct {
	verify.Tally
	Result int // the first result with a failure in this cell
}

func newHeatMap(results []verify.Result) heatMap {
	var m heatMap
	var subjects []string
	for _, r := range results {
		if slices.ContainsFunc(r.Findings, func(f verify.Finding) bool { return f.Claim != "" }) && !slices.Contains(subjects, r.Subject) {
			subjects, m.Gates = append(subjects, r.Subject), append(m.Gates, OneLine(r.Subject))
		}
	}
	m.Total = heatRow{"all claims", make([]heatCell, len(subjects))}
	rows := map[string][]heatCell{}
	for i, r := range results {
		column := slices.Index(subjects, r.Subject)
		for _, f := range r.Findings {
			if f.Claim == "" {
				continue
			}
			if rows[f.Claim] == nil {
				rows[f.Claim] = make([]heatCell, len(subjects))
			}
			rows[f.Claim][column].add(f.Status, i)
			m.Total.Cells[column].add(f.Status, i)
		}
	}
	for _, claim := range slices.Sorted(maps.Keys(rows)) {
		m.Rows = append(m.Rows, heatRow{OneLine(claim), rows[claim]})
	}
	return m
}

func (c *heatCell) add(status verify.Status, result int) {
	switch status {
	case verify.Pass:
		c.Passed++
	case verify.Fail:
		if c.Failed == 0 {
			c.Result = result
		}
		c.Failed++
	default:
		c.NotChecked++
	}
}

// Text is the cell in words and figures, so that colour is never the only sign.
func (c heatCell) Text() string {
	if c.Passed+c.Failed == 0 {
		return string(verify.NotChecked)
	}
	text := fmt.Sprintf("✓ %d/%d", c.Passed, c.Passed+c.Failed)
	if c.Failed > 0 {
		text = fmt.Sprintf("✗ %d/%d", c.Passed, c.Passed+c.Failed)
	}
	if c.NotChecked > 0 {
		text += fmt.Sprintf(", %d not checked", c.NotChecked)
	}
	return text
}

// Heat names the cell's shade. One failure in any number is already a shade of red.
func (c heatCell) Heat() string {
	switch checked := c.Passed + c.Failed; {
	case checked == 0:
		return "none"
	case c.Failed == 0:
		return "holds"
	case c.Failed*10 <= checked:
		return "few"
	case c.Failed*2 <= checked:
		return "some"
	}
	return "most"
}
