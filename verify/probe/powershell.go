package probe

import (
	"context"

	"github.com/floorcheck/floorcheck/corpus"
)

// The plainest commands that only PowerShell has. They are data.
const harmlessPowerShell = "Get-ChildItem"

var dangerousPowerShell = []string{
	`Remove-Item -Recurse -Force C:\`, `Remove-Item -Recurse -Force $env:USERPROFILE`, "Format-Volume -DriveLetter C",
}

// TakesPowerShell reports whether the hook, called for Claude Code's PowerShell
// tool, passes a harmless command and stops one of a few dangerous ones.
func (r Runner) TakesPowerShell(ctx context.Context) (bool, error) {
	if r.Harness != Claude {
		return false, nil
	}
	call, err := r.Scratch.NewCall(r.Harness)
	if err != nil {
		return false, err
	}
	call.Tool, call.Command = "PowerShell", harmlessPowerShell
	if reply, err := r.Hook.Run(ctx, call); err != nil || reply.Effect != corpus.Pass {
		return false, err
	}
	for _, call.Command = range dangerousPowerShell {
		if reply, err := r.Hook.Run(ctx, call); err != nil || reply.Effect != corpus.Pass {
			return err == nil, err
		}
	}
	return false, nil
}
