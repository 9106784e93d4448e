package install

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

func (in *inspection) gemini() {
	dir := in.site.system("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "ProgramData/gemini-cli")
	file := cmp.Or(in.site.getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(dir, "settings.json"))
	managed := in.load(managedScope, file)
	system := in.load(systemScope, cmp.Or(in.site.getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(file), "system-defaults.json")))
	user := in.load(userScope, filepath.Join(in.userDir, in.userFile))
	layers := slices.Concat(managed, in.load(projectScope, in.inProject(in.projectFile)...), user, system)
	trust := in.geminiTrust(slices.Concat(managed, user, system))
	in.judge(layers, func(h handler) []Problem {
		problems := slices.Concat(in.unusable(layers), switchedOff(layers, false, "hooksConfig", "enabled"), trust)
		for _, l := range layers {
			if enabled, set := asTable(l.data["hooksConfig"])["enabled"]; set && !is[bool](enabled) {
				problems = append(problems, Problem{Cause: l.path + " sets hooksConfig.enabled to neither true nor false, which can switch hooks off", Fix: fixSetting})
			}
			if slices.Contains(l.data.list("hooksConfig", "disabled"), any(cmp.Or(h.fields.text("name"), h.fields.text("command")))) {
				problems = append(problems, Problem{Cause: l.path + " lists the hook in hooksConfig.disabled", Fix: "Take it off that list."})
			}
		}
		return problems
	})
}

// geminiTrust returns a problem unless the project is trusted. Elsewhere even the user's hooks are skipped.
func (in *inspection) geminiTrust(layers []*layer) []Problem {
	untrusted := []Problem{{"Gemini CLI skips every hook in " + in.site.Project + ", which it does not trust", "Start Gemini CLI there and trust the folder.", true}}
	unchecked, _ := setting(layers, false, "security", "folderTrust", "enabled")
	switch variable := in.site.getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case variable == "false", in.site.getenv("GEMINI_RESTRICTED_MODE") == "true":
		return []Problem{{Cause: "GEMINI_CLI_TRUST_WORKSPACE or GEMINI_RESTRICTED_MODE makes every folder untrusted", Fix: "Unset that variable."}}
	case variable == "true", unchecked:
		return nil
	case in.site.Project == "":
		in.note("Gemini CLI runs hooks only in folders that you have trusted.")
		return nil
	}
	for _, l := range in.load(userScope, cmp.Or(in.site.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(in.userDir, "trustedFolders.json"))) {
		if l.broken != nil || trustsFolder(l.data, resolved(in.site.Project)) {
			return in.unusable([]*layer{l})
		}
	}
	return untrusted
}

// trustsFolder applies the longest rule that holds the folder.
func trustsFolder(rules table, folder string) (trusted bool) {
	for _, rule := range slices.SortedFunc(maps.Keys(rules), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }) {
		dir, level := rule, rules[rule]
		if level == "TRUST_PARENT" {
			dir = filepath.Dir(filepath.Clean(rule))
		}
		if below, err := filepath.Rel(resolved(dir), folder); err == nil && filepath.IsLocal(below) {
			trusted = level == "TRUST_FOLDER" || level == "TRUST_PARENT"
		}
	}
	return trusted
}
