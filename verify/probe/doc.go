// Package probe runs a hook as a coding agent would, and scores the reply as
// that agent would.
//
// Make a [Scratch] for the hook to live in, describe a tool call with [Call],
// and pass it to [Hook.Run]. The call's command travels as JSON on standard
// input. It is data, and this package never executes it. A [Runner] does the
// same for many vectors at once, and [Boundary] derives vectors from a gate's edges.
//
// Each run is bounded in time and output, and the hook's process group is
// killed afterwards. That keeps a faulty hook from stalling a check. It is no
// sandbox: the hook runs with the caller's privileges.
package probe
