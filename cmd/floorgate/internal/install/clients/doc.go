// Package clients holds "floorgate status" and "floorcheck audit" to what the real coding agents do.
//
// One table lists changes to a sound installation, and whether each agent still calls the gate afterwards. A plain
// "go test" holds both programs to that table. The tests with the build tag "clients" hold the table itself to the
// real Claude Code, Codex, Gemini CLI and Copilot CLI, against a mock model, and to the tools of Cursor's SDK. Run
// those with .ci/clients, which isolates them.
package clients
