package agents

import (
	"cmp"
	"maps"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
)

// claudeFile adds that a guard in the wrong place drops the file too.
func claudeFile(value any) *schema.Mismatch {
	return cmp.Or(claudeSettings().Rule()(value), misplacedGuard(value, 0, false))
}

func misplacedGuard(value any, depth int, inHooks bool) *schema.Mismatch {
	members := objectAt(value)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		m := misplacedGuard(members[key], depth+1, depth == 0 && key == "hooks")
		if !inHooks && (key == "PreToolUse" || key == "PermissionRequest") && len(listAt(members[key])) > 0 {
			m = &schema.Mismatch{Want: `directly inside "hooks"`}
		}
		if m != nil && depth > maxShownDepth {
			return m
		} else if m != nil {
			return m.Within("." + schema.ShowKey(key))
		}
	}
	return nil
}

const maxShownDepth = 8

// claudeSettings is what Claude Code 2.1.358 demands of a settings file. One
// mismatch anywhere drops the file. Keys that it takes in any form are listed so
// that they are not reported as unknown.
func claudeSettings() schema.Fields {
	return schema.Fields{
		"hooks":             claudeHooks,
		"cleanupPeriodDays": schema.Count,
		"attribution":       schema.Either(schema.Fields{"commit": schema.String, "pr": schema.String}.Rule(), schema.Boolean),
		"permissions": schema.Fields{
			"allow": schema.List, "deny": schema.List, "ask": schema.List, "additionalDirectories": schema.Strings,
			"defaultMode":                  schema.OneOf("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"),
			"disableBypassPermissionsMode": schema.OneOf("disable"), "disableAutoMode": schema.OneOf("disable"),
		}.Rule(),
		"sandbox": schema.Fields{"excludedCommands": schema.Strings}.
			With(schema.Object, "network filesystem ignoreViolations").
			With(schema.Boolean, `enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands
			enableWeakerNestedSandbox enableWeakerNetworkIsolation`).Rule(),
		"statusLine":             schema.Fields{"type": schema.OneOf("command"), "command": schema.String, "padding": schema.Number}.Rule("type", "command"),
		"fileSuggestion":         schema.Fields{"type": schema.OneOf("command"), "command": schema.String}.Rule("type", "command"),
		"worktree":               schema.Fields{"symlinkDirectories": schema.Strings, "sparsePaths": schema.Strings}.Rule(),
		"enabledPlugins":         schema.Fields{"*": schema.Either(schema.Boolean, schema.Strings)}.Rule(),
		"forceLoginOrgUUID":      schema.Either(schema.String, schema.Strings),
		"defaultShell":           schema.OneOf("bash", "powershell"),
		"parentSettingsBehavior": schema.OneOf("first-wins", "merge"),
		"autoUpdatesChannel":     schema.OneOf("latest", "stable", "rc"),
		"tui":                    schema.OneOf("default", "fullscreen"),
	}.
		With(schema.String, `$schema apiKeyHelper proxyAuthHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh model prUrlTemplate
		otelHeadersHelper outputStyle language advisorModel agent minimumVersion requiredMinimumVersion requiredMaximumVersion
		plansDirectory autoMemoryDirectory claudeMd pluginTrustMessage`).
		With(schema.Boolean, `respectGitignore wslInheritsWindowsSettings includeCoAuthoredBy includeGitInstructions disableAllHooks
		forceRemoteSettingsRefresh spinnerTipsEnabled syntaxHighlightingDisabled terminalTitleFromRename alwaysThinkingEnabled
		fastMode promptSuggestionEnabled awaySummaryEnabled showClearContextOnPlanAccept prefersReducedMotion autoMemoryEnabled
		autoDreamEnabled showThinkingSummaries verbose autoCompactEnabled autoScrollEnabled showTurnDuration showMessageTimestamps
		terminalProgressBarEnabled todoFeatureEnabled inputNeededNotifEnabled agentPushNotifEnabled voiceEnabled`).
		With(schema.OrNull(schema.Boolean), `enforceAvailableModels enableAllProjectMcpServers disableBundledSkills disableWorkflows
		allowManagedHooksOnly skipDangerousModePermissionPrompt`).
		With(schema.Number, "skillListingMaxDescChars skillListingBudgetFraction feedbackSurveyRate").
		With(schema.Object, "env modelOverrides skillOverrides spinnerVerbs pluginConfigs remote voice autoMode").
		With(schema.Strings, `fallbackModel availableModels enabledMcpjsonServers disabledMcpjsonServers allowedHttpHookUrls
		httpHookAllowedEnvVars companyAnnouncements claudeMdExcludes`).
		With(schema.ListOf(schema.Object), "allowedChannelPlugins sshConfigs").
		With(schema.OrNull(schema.ListOf(schema.Object)), "strictKnownMarketplaces blockedMarketplaces").
		With(schema.Anything, "extraKnownMarketplaces teammateMode allowedMcpServers deniedMcpServers effortLevel theme")
}

func claudeHookFile(value any) *schema.Mismatch {
	return schema.Fields{"hooks": claudeHooks}.Rule()(value)
}

// claudeHooks leaves out the other events, where a bad entry drops only itself.
func claudeHooks(value any) *schema.Mismatch {
	group := schema.Fields{"matcher": schema.String, "hooks": schema.ListOf(claudeHook())}.Rule("hooks")
	return schema.Fields{}.With(schema.ListOf(group), "PreToolUse PermissionRequest").Rule()(value)
}

func claudeHook() schema.Rule {
	return schema.ByType(schema.Fields{
		"command": schema.Fields{
			"command": schema.String, "args": schema.Strings, "if": schema.String, "shell": schema.OneOf("bash", "powershell"), "timeout": schema.Positive,
			"onFailure": schema.OneOf("continue", "block"), "statusMessage": schema.String, "once": schema.Boolean, "async": schema.Boolean, "asyncRewake": schema.Boolean,
		}.Rule("command"),
		"prompt":   schema.Fields{"prompt": schema.String, "timeout": schema.Positive}.Rule("prompt"),
		"agent":    schema.Fields{"prompt": schema.String, "timeout": schema.Positive}.Rule("prompt"),
		"http":     schema.Fields{"url": schema.String, "timeout": schema.Positive}.Rule("url"),
		"mcp_tool": schema.Fields{"server": schema.String, "tool": schema.String, "timeout": schema.Positive}.Rule("server", "tool"),
	})
}
