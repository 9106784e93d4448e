// Package clients tests the installed gate under the real Claude Code, Codex and Gemini CLI, against a mock
// model. The tests have the build tag "clients". Run them with .ci/clients, which isolates them.
package clients
