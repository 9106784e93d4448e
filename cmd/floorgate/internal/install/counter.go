package install

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// The fallback script adds a line such as "1 2026-12-25T09:00:00Z claude" for each call that it lets
// through unjudged.
const (
	counterName     = "fail-open.log"
	counterVersion  = "1"
	maxCounterBytes = 64 << 20
)

// A Tally counts the calls that went through because the gate could not run.
type Tally struct {
	Count int
	Last  time.Time
}

// CounterPath returns the file in a state folder that holds the fail-open count.
func CounterPath(stateDir string) string { return filepath.Join(stateDir, counterName) }

// FailOpens reads the count of each agent. Lines that cannot be read are counted under the empty name,
// since each may stand for a call.
func FailOpens(stateDir string) (map[agents.Name]Tally, error) {
	text, err := smallfile.Read(CounterPath(stateDir), maxCounterBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	tallies := map[agents.Name]Tally{}
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		if fields := strings.Fields(string(line)); len(fields) > 0 {
			agent, when := parseFailOpen(fields)
			tally := tallies[agent]
			if tally.Count++; when.After(tally.Last) {
				tally.Last = when
			}
			tallies[agent] = tally
		}
	}
	return tallies, nil
}

func parseFailOpen(fields []string) (agent agents.Name, when time.Time) {
	if len(fields) == 3 && fields[0] == counterVersion {
		when, _ = time.Parse(time.RFC3339, fields[1])
		agent, _ = agents.ParseName(fields[2])
	}
	return agent, when
}
