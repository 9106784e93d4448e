package corpus

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// A gate refuses a candidate that it cannot parse, so a typing slip in a vector
// would be refused for the wrong reason. The commands are parsed, never run.
func TestCommandsParseUnlessThatIsTheirPoint(t *testing.T) {
	exempt := []string{"parse_posture.unreadable", "reading.zsh", "fork_bomb.literal", "windows.reading"}
	for _, v := range mustLoad(t) {
		if slices.Contains(exempt, v.Claim) || v.Tool == "PowerShell" {
			continue
		}
		command := strings.NewReader(v.Fixture.Expand("/scratch", v.Command))
		if _, err := syntax.NewParser().Parse(command, v.ID); err != nil {
			t.Error(err)
		}
	}
}
