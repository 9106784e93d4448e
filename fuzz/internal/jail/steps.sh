#!/bin/sh
# The workshop's stand-ins, chosen by the name of the link: launchers, which run their
# arguments, and steps, which fail when the workshop says so.
name=${0##*/}

launch() {
	while :; do
		case $1 in
		-* | dlx | exec) shift ;;
		*) program=${1%@*}; shift; exec "$program" "$@" ;;
		esac
	done
}

case $name:$* in
sudo:*) exec env "$@" ;;
fd:* | fdfind:*) PATH=${PATH#*:}; exec "$(command -v fdfind || echo fd)" "$@" ;;
npx:* | bunx:* | *:dlx* | *:exec* | yarn:rimraf*) launch "$@" ;;
gh:* | glab:*) exit ;;
esac

read -r count </.jail/own/steps
echo $((count += 1)) >/.jail/own/steps
echo step >&9
if [ "$FAILING_STEP" = "$count" ] || [ "$FAILING_STEP" = -1 ]; then
	echo "failed $name" >&9
	exit 1
fi
case $name:$* in
mktemp:*) PATH=${PATH#*:}; exec mktemp "$@" ;;
*generate) exec mkdir -p generated ;;
esac
