# The first process of a jail, in bash or zsh. It reads scripts that end in NUL,
# runs each in a fork of itself, and reports on descriptor 9.
exec 8<&0 9>&1 </dev/null >/dev/null 2>/dev/null
_shell=$1 _fresh=$2
set --

# This spares most scripts an exec. A fresh shell does not inherit it.
rec() {
	if [[ $PWD -ef . && ! /proc/self/fd/1 -ef /dev/sink && ! /proc/self/fd/2 -ef /dev/sink ]]; then
		builtin printf '%s\0' "$(($# + 2))" rec "$PWD" "$@" >&9
	else
		/bin/rec "$@"
	fi
}

echo a >/dev/sink
printf '%s\0' 1 done >&9
while IFS= read -r -d '' -u 8 _script; do
	# Every descendant holds descriptor 7, so this waits for background jobs too.
	if [[ -n $_fresh ]]; then
		_=$(exec 7>&1 >/dev/null; exec "$_shell" -c "$_script")
	else
		_=$(exec 7>&1 >/dev/null; eval "$_script")
	fi
	if [[ ! -s /dev/sink ]]; then
		printf '%s\0' 1 sink >&9
		echo a >/dev/sink
	fi
	printf '%s\0' 1 done >&9
done
