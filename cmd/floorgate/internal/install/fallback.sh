#!/bin/sh
# Written by "floorgate install". The hook starts this script only when floorgate itself could not run.
# It refuses a call that looks destructive, and lets any other through, counts it and tells the user.
# It runs nothing that the call holds. $1 names the agent whose settings hold the hook.
export PATH=/usr/bin:/bin:${PATH-} LC_ALL=C
payload=$(cat)
repair="Run 'floorgate status' to see why, and 'floorgate install' to repair it."

# Some agents run hooks from another's settings, so the payload says who is calling.
case $payload in
*'"cursor_version"'*) caller=cursor ;;
*'"BeforeTool"'*) caller=gemini ;;
*'"turn_id"'*) caller=codex ;;
*'"toolName"'* | *'"timestamp"'*) caller=copilot ;;
*) caller=claude ;;
esac

refuse() {
	reason="floorgate: refused, because $1. Do not reword the command. Tell the user: $repair"
	decision='"permissionDecision":"deny","permissionDecisionReason":"'$reason'"'
	case $caller${CLAUDECODE-} in
	copilot*) echo "{$decision}" ;;
	claude1) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse",'"$decision}}" ;;
	esac
	echo "$reason" >&2
	exit 2
}

# A gate that had begun to read took the start of the payload with it.
case $payload in
'{'*'"hook_event_name"'*'}'* | '{'*'"tool_name"'*'}'* | '{'*'"toolName"'*'}'*) ;;
*) refuse 'the gate stopped before it had judged this call' ;;
esac

# The call's command in lower case, without quotes and escapes. It comes three times, for the meanings of a backslash.
command=$(printf '%s\n' "$payload" | tr -d '\r\n' | grep -oE '"(command|toolArgs)"[[:space:]]*:[[:space:]]*"([^"\\]|\\.)*"' |
	sed -E -e 's/\\+u003[eE]/>/g; s/\\+u0026/\&/g; s/\\+u201[345]/-/g; s/\\+u0027//g; s/\\+u0000//g; s/\\+(x[2-7][0-9a-fA-F]|0?1[0-7][0-7]|[uU]0+[2-7][0-9a-fA-F])/ coded-letter /g' \
		-e 'h; s/\\+[ntr]/ /g; p; g; s/\\\\/ /g; p; g; s/\\\\\\n//g; s/\\\\//g; s/\\[ntr]/ /g; s/[`^]//g' |
	tr -d "\\\\'\"" | tr '[:upper:]' '[:lower:]' | tr '\200-\377' '[-*]')
case $command:$payload in
:*'"command"'*) refuse 'the gate cannot run, and the command could not be read without it' ;;
esac

# These patterns cover at least what the gate calls a candidate, and a test holds them to that.
start='(^|[^a-z0-9_-]|:-)'
end='([^a-z0-9_-]|$)'
recursive="$start(-[a-z]*r[a-z]*|--r[a-z]*)$end"
disk='/dev/+([./]|[a-z]+/+\.\./)*([shvn]d[a-z0-9]|xvd|dasd|nvme|mmc|mtd|pmem|loop|[nr]bd|md|dm-|mapper|block|root|r?disk|zvol|a?da?[0-9]|nvd|vtbd|r?wd|rsd|gpt)'
printf '%s\n' "$command" | grep -Eq \
	-e "$start([gs]?rm|g?chmod|g?chown)($end.*)?$recursive" \
	-e "$start(g?find|fd|fdfind)$end(.*$start)?(-delete|g?rm|shred|unlink)$end" \
	-e "$start(g?rm|shred|unlink) [^;&|]*\*" \
	-e "$start(rimraf|del-cli|premove|shx|rmtree|remove_tree|remove_directory|rm_rf?|rm(dir)?sync|remove_dir|remove_entry[a-z_]*|--remove-files|--del[a-z-]*)$end" \
	-e 'recursive *: *true' \
	-e "$start(mkfs|newfs|mke2fs|mkdosfs|mkntfs|mkexfatfs|mkswap|diskutil|wipefs|blkdiscard|sgdisk|asr$end|lvremove|vgremove|(zfs|zpool) .*destroy)" \
	-e "$disk" \
	-e '\( *\) *\{[^}]*\|[^}]*& *\}' \
	-e "$start(remove-item|ri|rd|rmdir|del|erase)([^a-z0-9_-].*)?( -+r|/s$end)" \
	-e " -r[a-z]*$end.*\|.*$start(remove-item|ri|rd|rmdir|del|erase)$end" \
	-e "$start(format-volume|clear-disk|format(\.com|\.exe)? .*[a-z]:|robocopy.*/(mir|purge))" \
	-e "$start(pwsh|powershell).* [-/]e[a-z]* " \
	-e "${start}git .*(push.* (-[a-z]*[fd]|--force|--mirror|\+)|reset.* --hard|clean |stash (drop|clear)|reflog expire|filter-(branch|repo))" \
	-e coded-letter
[ $? = 1 ] || refuse 'the gate cannot run, and this command looks destructive'

case ${XDG_STATE_HOME-} in
/*) state=$XDG_STATE_HOME/floorgate ;;
*) state=${HOME:-/nonexistent}/.local/state/floorgate ;;
esac
(umask 077 && mkdir -p "$state" && date -u "+1 %Y-%m-%dT%H:%M:%SZ $1" >>"$state/fail-open.log") 2>/dev/null

notice="floorgate cannot run, so this call went through unchecked. $repair"
case $caller in
claude | codex) echo '{"systemMessage":"'"$notice"'","hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"Tell the user: '"$notice"'"}}' ;;
gemini) echo '{"systemMessage":"'"$notice"'"}' ;;
cursor) echo '{"user_message":"'"$notice"'","agent_message":"Tell the user: '"$notice"'"}' ;;
copilot)
	echo '{"type":"progress","message":"'"$notice"'"}'
	echo '{"additionalContext":"Tell the user: '"$notice"'"}'
	;;
esac
echo "$notice" >&2
