package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func (in *inspection) claude() {
	dir := in.site.system("/etc/claude-code", "/Library/Application Support/ClaudeCode", "Program Files/ClaudeCode")
	files := append([]string{filepath.Join(dir, "managed-settings.json")}, jsonFiles(filepath.Join(dir, "managed-settings.d"))...)
	slices.Reverse(files) // the last one wins
	managed := in.load(managedScope, files...)
	user := in.load(userScope, filepath.Join(in.userDir, in.userFile))
	layers := slices.Concat(managed, in.load(projectScope, in.claudeProjectFiles()...), user)
	for _, l := range layers {
		l.require(claudeSettings())
	}
	in.managedPreferences("com.anthropic.claudecode")
	in.judge(layers, func(h handler) []Problem {
		problems := in.claudeVariables(layers)
		if shell := h.fields["shell"]; shell != nil && shell != "bash" {
			problems = append(problems, Problem{Cause: "the hook in " + h.File + " names a shell that cannot read its command", Fix: fixInstall})
		}
		if h.layer.scope == managedScope {
			return append(problems, switchedOff(managed, true, "disableAllHooks")...)
		}
		return slices.Concat(problems, in.unusable(managed),
			switchedOff(layers, true, "disableAllHooks"), switchedOff(managed, true, "allowManagedHooksOnly"))
	})
}

// claudeProjectFiles returns the project's files, strongest first. The local one may lie at the root of
// the work tree.
func (in *inspection) claudeProjectFiles() []string {
	files := in.inProject(".claude/settings.local.json", ".claude/settings.json")
	if dirs := in.site.toWorkTree(); len(dirs) > 1 {
		files = slices.Insert(files, 0, filepath.Join(dirs[len(dirs)-1], ".claude/settings.local.json"))
	}
	return files
}

// claudeVariables looks for the variables that start Claude Code without hooks.
func (in *inspection) claudeVariables(layers []*layer) (problems []Problem) {
	isOn := func(value any) bool {
		return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(fmt.Sprint(value))))
	}
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if isOn(in.site.getenv(name)) {
			problems = append(problems, Problem{Cause: name + " is set, which switches hooks off", Fix: "Unset that variable."})
		}
		for _, l := range layers {
			if isOn(l.data.get("env", name)) {
				problems = append(problems, Problem{Cause: l.path + " sets env." + name + ", which switches hooks off", Fix: fixSetting})
			}
		}
	}
	return problems
}

// claudeSettings is the part of Claude Code's schema that is known here. One value outside it makes Claude
// Code drop the whole file without a word.
func claudeSettings() shape {
	handler := byType(map[string]members{
		"command": {
			"command! statusMessage if": aString, "timeout": aPositiveNumber, "async": aSwitch, "args": listOf(aString),
			"onFailure": oneOf("block continue"), "shell": oneOf("bash powershell"),
		},
		"prompt": {"prompt!": aString}, "agent": {"prompt!": aString}, "http": {"url!": aString}, "mcp_tool": {"server! tool!": aString},
	})
	program := members{"type!": oneOf("command"), "command!": aString}.check
	return members{
		"$schema model apiKeyHelper outputStyle language agent awsAuthRefresh awsCredentialExport otelHeadersHelper plansDirectory": aString,

		"disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers respectGitignore": aSwitch,
		"spinnerTipsEnabled autoMemoryEnabled skipDangerousModePermissionPrompt":                                aSwitch,
		"enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels":                     listOf(aString),

		"cleanupPeriodDays":         wholeFrom(1),
		"autoUpdatesChannel":        oneOf("latest stable rc"),
		"env spinnerVerbs":          members{}.check,
		"statusLine fileSuggestion": program,
		"attribution":               members{"commit pr": aString}.check,
		"sandbox":                   members{"enabled": aSwitch}.check,
		"enabledPlugins":            members{"*": where("true, false or a list", func(v any) bool { return is[bool](v) || is[[]any](v) })}.check,
		"permissions": members{
			"allow deny ask": listOf(anything), "additionalDirectories": listOf(aString), "disableBypassPermissionsMode": oneOf("disable"),
			"defaultMode": oneOf("default manual acceptEdits plan auto dontAsk bypassPermissions"),
		}.check,
		// A fault under another event costs only that event.
		"hooks": members{"PreToolUse PermissionRequest": listOf(members{"matcher": aString, "hooks!": listOf(handler)}.check)}.check,
	}.check
}
