package supervise

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

// overHTTP reports whether git would reach the URL by HTTP or HTTPS, also through a remote helper.
func overHTTP(url string) bool {
	before, _, found := strings.Cut(strings.ToLower(url), "://")
	return found && (strings.HasSuffix(before, "http") || strings.HasSuffix(before, "https"))
}

// splitURL returns a URL's host with its port, and its path. Credentials are dropped.
func splitURL(url string) (scheme, host, path string) {
	scheme, rest, _ := strings.Cut(url, "://")
	authority, path, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme), authority[strings.LastIndex(authority, "@")+1:], path
}

// sshForm returns git@HOST:PATH for an https URL. The port goes, since it is the web server's.
func sshForm(url string) (string, bool) {
	scheme, host, path := splitURL(url)
	if port := strings.LastIndex(host, ":"); port > strings.LastIndex(host, "]") {
		host = host[:port]
	}
	return "git@" + host + ":" + path, scheme == "https" && host != "" && path != "" && !strings.ContainsAny(url, "?#\n")
}

// sshRewrites returns the settings that turn the repository's https remotes into their SSH form. It
// leaves out a URL that the operator's own insteadOf already takes away from HTTP.
func sshRewrites(ctx context.Context, git workspace.Git) ([]setting, error) {
	config, err := git.Run(ctx, "config", "--null", "--list")
	if err != nil {
		return nil, err
	}
	var rewrites []setting
	for entry := range strings.SplitSeq(config, "\x00") {
		key, url, _ := strings.Cut(entry, "\n")
		ssh, ok := sshForm(url)
		if !ok || !strings.HasPrefix(key, "remote.") || !strings.HasSuffix(key, ".url") && !strings.HasSuffix(key, ".pushurl") {
			continue
		}
		effective, err := git.Run(ctx, "ls-remote", "--get-url", url) // this contacts nobody
		if err != nil {
			return nil, err
		}
		if rewrite := (setting{"url", ssh, "insteadOf", url}); overHTTP(effective) && !slices.Contains(rewrites, rewrite) {
			rewrites = append(rewrites, rewrite)
		}
	}
	return rewrites, nil
}

// checkOrigin asks git itself where it would fetch from and push to.
func checkOrigin(ctx context.Context, git workspace.Git) error {
	lines, err := git.Lines(ctx, "remote", "--verbose")
	for _, line := range lines {
		if url, ok := strings.CutPrefix(line, "origin\t"); ok && overHTTP(url) {
			url, use, _ := strings.Cut(url, " (")
			url, _, _ = strings.Cut(url, "?")
			use, _, _ = strings.Cut(use, ")")
			scheme, host, path := splitURL(url)
			return fmt.Errorf("the %s URL of origin is still %s, which can wait for a password.\n"+
				"Give origin an SSH URL with git remote set-url, and remove any insteadOf or pushInsteadOf that leads to HTTP",
				word.Show(use), word.Show(scheme+"://"+host+"/"+path))
		}
	}
	return err
}

// noPrompts returns the variables under which git, its credential helpers and ssh fail instead of asking.
func noPrompts(ctx context.Context, git workspace.Git) ([]string, error) {
	env := []string{"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force"}
	ssh, err := git.Config(ctx, "core.sshCommand")
	if command := getVariable(git.Env, "GIT_SSH_COMMAND"); command != "" {
		ssh = command
	} else if ssh == "" && getVariable(git.Env, "GIT_SSH") == "" {
		ssh = "ssh"
	}
	// Another program may not know the option. Of two values ssh takes the first.
	if program, options, _ := strings.Cut(ssh, " "); filepath.Base(program) == "ssh" {
		env = append(env, strings.TrimSpace("GIT_SSH_COMMAND="+program+" -o BatchMode=yes "+options))
	}
	return env, err
}
