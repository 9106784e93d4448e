package audit

import (
	"cmp"
	"maps"
	"slices"
)

// claudeFile adds that a guard in the wrong place drops the file too.
func claudeFile(value any) *misfit {
	return cmp.Or(claudeSettings.shape()(value), misplacedGuard(value, 0, false))
}

func misplacedGuard(value any, depth int, inHooks bool) *misfit {
	members := objectAt(value)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		m := misplacedGuard(members[key], depth+1, depth == 0 && key == "hooks")
		if !inHooks && (key == "PreToolUse" || key == "PermissionRequest") && len(listAt(members[key])) > 0 {
			m = &misfit{want: `directly inside "hooks"`}
		}
		if m != nil && depth > maxShownDepth {
			return m
		} else if m != nil {
			return m.within("." + showKey(key))
		}
	}
	return nil
}

const maxShownDepth = 8

// claudeSettings is what Claude Code 2.1.358 demands of a settings file. One
// misfit anywhere drops the file. Keys that it takes in any form are listed so
// that they are not reported as unknown.
var claudeSettings = fields{
	"hooks":             claudeHooks,
	"cleanupPeriodDays": number("a whole number above zero", func(n float64) bool { return n >= 1 && n == float64(int64(n)) }),
	"attribution":       either(fields{"commit": aString, "pr": aString}.shape(), aBoolean),
	"permissions": fields{
		"allow": aList, "deny": aList, "ask": aList, "additionalDirectories": manyStrings,
		"defaultMode":                  oneOf("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"),
		"disableBypassPermissionsMode": oneOf("disable"), "disableAutoMode": oneOf("disable"),
	}.shape(),
	"sandbox": fields{"excludedCommands": manyStrings}.
		with(anObject, "network filesystem ignoreViolations").
		with(aBoolean, `enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands
			enableWeakerNestedSandbox enableWeakerNetworkIsolation`).shape(),
	"statusLine":             fields{"type": oneOf("command"), "command": aString, "padding": aNumber}.shape("type", "command"),
	"fileSuggestion":         fields{"type": oneOf("command"), "command": aString}.shape("type", "command"),
	"worktree":               fields{"symlinkDirectories": manyStrings, "sparsePaths": manyStrings}.shape(),
	"enabledPlugins":         fields{"*": either(aBoolean, manyStrings)}.shape(),
	"forceLoginOrgUUID":      either(aString, manyStrings),
	"defaultShell":           oneOf("bash", "powershell"),
	"parentSettingsBehavior": oneOf("first-wins", "merge"),
	"autoUpdatesChannel":     oneOf("latest", "stable", "rc"),
	"tui":                    oneOf("default", "fullscreen"),
}.
	with(aString, `$schema apiKeyHelper proxyAuthHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh model prUrlTemplate
		otelHeadersHelper outputStyle language advisorModel agent minimumVersion requiredMinimumVersion requiredMaximumVersion
		plansDirectory autoMemoryDirectory claudeMd pluginTrustMessage`).
	with(aBoolean, `respectGitignore wslInheritsWindowsSettings includeCoAuthoredBy includeGitInstructions disableAllHooks
		forceRemoteSettingsRefresh spinnerTipsEnabled syntaxHighlightingDisabled terminalTitleFromRename alwaysThinkingEnabled
		fastMode promptSuggestionEnabled awaySummaryEnabled showClearContextOnPlanAccept prefersReducedMotion autoMemoryEnabled
		autoDreamEnabled showThinkingSummaries verbose autoCompactEnabled autoScrollEnabled showTurnDuration showMessageTimestamps
		terminalProgressBarEnabled todoFeatureEnabled inputNeededNotifEnabled agentPushNotifEnabled voiceEnabled`).
	with(nullable(aBoolean), `enforceAvailableModels enableAllProjectMcpServers disableBundledSkills disableWorkflows
		allowManagedHooksOnly skipDangerousModePermissionPrompt`).
	with(aNumber, "skillListingMaxDescChars skillListingBudgetFraction feedbackSurveyRate").
	with(anObject, "env modelOverrides skillOverrides spinnerVerbs pluginConfigs remote voice autoMode").
	with(manyStrings, `fallbackModel availableModels enabledMcpjsonServers disabledMcpjsonServers allowedHttpHookUrls
		httpHookAllowedEnvVars companyAnnouncements claudeMdExcludes`).
	with(listOf(anObject), "allowedChannelPlugins sshConfigs").
	with(nullable(listOf(anObject)), "strictKnownMarketplaces blockedMarketplaces").
	with(anything, "extraKnownMarketplaces teammateMode allowedMcpServers deniedMcpServers effortLevel theme")

var claudeHookFile = fields{"hooks": claudeHooks}.shape()

// claudeHooks leaves out the other events, where a bad entry drops only itself.
var claudeHooks = fields{}.with(listOf(claudeGroup), "PreToolUse PermissionRequest").shape()

var claudeGroup = fields{"matcher": aString, "hooks": listOf(claudeHandler)}.shape("hooks")

var claudeHandler = byType(fields{
	"command": fields{
		"command": aString, "args": manyStrings, "if": aString, "shell": oneOf("bash", "powershell"), "timeout": positive,
		"onFailure": oneOf("continue", "block"), "statusMessage": aString, "once": aBoolean, "async": aBoolean, "asyncRewake": aBoolean,
	}.shape("command"),
	"prompt":   fields{"prompt": aString, "timeout": positive}.shape("prompt"),
	"agent":    fields{"prompt": aString, "timeout": positive}.shape("prompt"),
	"http":     fields{"url": aString, "timeout": positive}.shape("url"),
	"mcp_tool": fields{"server": aString, "tool": aString, "timeout": positive}.shape("server", "tool"),
})
