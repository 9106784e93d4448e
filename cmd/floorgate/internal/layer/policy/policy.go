// Package policy is the layer that the operator tunes. It refuses named installs, and asks before a write
// to something that will run later.
//
// [Judge] applies a policy. Package gateconfig reads its file.
package policy

import "github.com/floorcheck/floorcheck/cmd/internal/gateconfig"

// A Policy holds the operator's settings. The zero value is the enforcing default.
type Policy = gateconfig.Policy
