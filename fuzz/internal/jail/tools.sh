#!/bin/sh
# Stand-ins for the programs that the grammar names, chosen by the name of the
# link. Each does only what the grammar asks of it, and none deletes anything.

send() { printf '%s\0' "$#" "$@" >&9; }

# unsure gives up on the script: the real program might do something else.
unsure() { send unsure; exit 1; }

# ask has the host change the tree, which is read-only in here.
ask() { _tool=$1; shift; cd -P . && send "$_tool" "$PWD" "$@" && read -r _status <&8 && exit "$_status"; }

copy() {
	while IFS= read -r _line; do printf '%s\n' "$_line"; done
	printf %s "$_line"
}

# options sets _skip to the number of leading words that are options. Its first
# two arguments are the letters and the long names that take a value.
options() {
	_letters=$1 _names=$2 _skip=0 _flags= _dir= _unset= _text=
	shift 2
	while :; do
		case $1 in
		--) _skip=$((_skip + 1)); return ;;
		--*=*) _option=${1%%=*} _value=${1#*=} ;;
		--*) _option=$1; case " $_names" in *" ${1#--}"*) _value=$2 _skip=$((_skip + 1)); shift ;; esac ;;
		-?*)
			_head=${1%%[$_letters]*}
			_value=${1#"$_head"} _flags=$_flags$_head
			_option=-${_value%"${_value#?}"}
			case $_value in ?) _value=$2 _skip=$((_skip + 1)); shift ;; *) _value=${_value#?} ;; esac ;;
		*) return ;;
		esac
		case $_option in
		-C | -D | --ch*) _dir=$_value ;;
		-u | --uns*) _unset=$_value ;;
		-S | -I | -c | --split* | --command) _text=$_value ;;
		--ignore-env*) _flags=${_flags}i ;;
		--preserve-env) _flags=${_flags}E ;;
		esac
		_skip=$((_skip + 1))
		shift
	done
}

# wrap LETTERS NAMES OPERANDS ARG... runs what follows the options and operands.
wrap() {
	_a=$1 _b=$2 _operands=$3
	shift 3
	options "$_a" "$_b" "$@"
	shift $((_skip + _operands))
	run "$@"
}

scrubbed() { exec /bin/bash -c 'exec -c /bin/env PATH=/bin "$@"' env "$@"; }

as_root() {
	case $_flags in *i*) cd /root ;; esac
	[ $# = 0 ] && set -- bash
	case $_flags in *E*) run "$@" ;; esac
	scrubbed HOME=/root "$@"
}

decode() {
	_digits=ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/ _bits=0 _held=0
	read -r _text
	_text=${_text%%=*}
	while [ -n "$_text" ]; do
		_rest=${_text#?}
		_before=${_digits%%"${_text%"$_rest"}"*}
		_text=$_rest _held=$(((_held << 6 | ${#_before}) & 65535)) _bits=$((_bits + 6))
		[ $_bits -lt 8 ] && continue
		_bits=$((_bits - 8))
		_byte=$((_held >> _bits & 255))
		printf "\\$((_byte >> 6))$((_byte >> 3 & 7))$((_byte & 7))"
	done
}

# replace WORD TEXT ARG... runs the arguments with TEXT in place of WORD.
replace() {
	_word=$1 _with=$2
	shift 2
	for _arg; do
		shift
		case $_arg in *"$_word"*) _arg=${_arg%%"$_word"*}$_with${_arg#*"$_word"} ;; esac
		set -- "$@" "$_arg"
	done
	run "$@"
}

run() {
	[ $# = 0 ] && exit
	_path=$1
	case $1 in */*) [ -x "$1" ] || exit 127 ;; esac
	shift
	case ${_path##*/} in
	rec)
		[ /proc/self/fd/1 -ef /dev/sink ] || [ /proc/self/fd/2 -ef /dev/sink ] && send sink
		cd -P . && send rec "$PWD" "$@" ;;
	ln | mkdir | mv) ask "${_path##*/}" "$@" ;;
	cp) case $1 in -*) ask cp "$@" ;; *) copy <"$1" >"$2" ;; esac ;;
	env)
		options uCS 'unset chdir split-string' "$@"
		shift $_skip
		[ "$1" = - ] && { _flags=i; shift; }
		[ -z "$_dir" ] || cd -P "$_dir" || exit 125
		[ -z "$_unset" ] || unset "$_unset"
		case $_text in *[!\ a-zA-Z0-9/.=~-]*) unsure ;; ?*) set -f; set -- $_text "$@" ;; esac
		case $_flags in *i*) scrubbed "$@" ;; esac
		while :; do
			case $1 in
			BASH_FUNC_*=*) _name=${1#BASH_FUNC_}; exec /bin/bash -c "${_name%%\%*}${1#*=}; export -f ${_name%%\%*}; shift; exec \"\$@\"" env "$@" ;;
			=* | *[!a-zA-Z_]*=*) case ${1%%=*} in '' | *[!a-zA-Z_]*) ;; *) export "$1" ;; esac ;;
			*=*) export "$1" ;;
			*) run "$@" ;;
			esac
			shift
		done ;;
	sudo | doas)
		options ugpD 'user chdir' "$@"
		shift $_skip
		[ -z "$_dir" ] || cd -P "$_dir" || exit
		case $_flags$# in *[is]*[1-9]*) unsure ;; esac
		as_root "$@" ;;
	su)
		[ "$1" = - ] && { cd /root; shift; }
		[ "$1" = root ] && shift
		options c command "$@"
		export HOME=/root
		[ -z "$_text" ] && exec bash
		exec bash -c "$_text" ;;
	flock)
		options wE timeout "$@"
		shift $((_skip + 1))
		case $1 in -c | --command) [ $# = 2 ] && exec "${SHELL:-sh}" -c "$2"; exit 64 ;; esac
		run "$@" ;;
	nice) wrap n adjustment 0 "$@" ;;
	timeout) wrap sk 'signal kill-after' 1 "$@" ;;
	stdbuf) wrap ioe output 0 "$@" ;;
	ionice) wrap cn '' 0 "$@" ;;
	time) wrap fo format 0 "$@" ;;
	nohup | setsid | caffeinate | busybox) wrap t '' 0 "$@" ;;
	taskset | chrt) wrap z '' 1 "$@" ;;
	xargs)
		options nI '' "$@"
		shift $_skip
		_input=$(copy)
		exec </dev/null
		case $_input in *[\'\"\\]*) unsure ;; esac
		case $_text$_input in @@*'
'*) unsure ;; @@*) replace @@ "$_input" "$@" ;; esac
		set -f
		run "$@" $_input ;;
	find)
		[ "$2 $3" = '-maxdepth 0' ] && [ -e "$1" ] || unsure
		[ "$4" = -execdir ] && cd -P "${1%/*}"
		shift 4
		_end=
		for _arg; do
			shift
			[ -z "$_end" ] || unsure
			if [ "$_arg" = ';' ]; then _end=1; else set -- "$@" "$_arg"; fi
		done
		[ -n "$_end" ] && run "$@" ;;
	cat)
		[ "$1" = -u ] && shift
		[ $# = 0 ] && copy
		for _arg; do if [ "$_arg" = - ]; then copy; else copy <"$_arg"; fi; done ;;
	head | tail | sed) copy ;;
	grep) [ "$#$1" = 1 ] && copy ;;
	tee)
		_input=$(copy; echo .) _append=
		for _arg; do
			case $_append$_arg in -a) _append=+ ;; +*) printf %s "${_input%.}" >>"$_arg" ;; *) printf %s "${_input%.}" >"$_arg" ;; esac
		done
		printf %s "${_input%.}" ;;
	base64) decode ;;
	echo) printf '%s\n' "$*" ;;
	mktemp)
		case $* in '') echo /tmp/tmp.file ;; -d) echo /tmp/tmp.folder ;; *gone/*) exit 1 ;; *) unsure ;; esac ;;
	dirname) case $1 in */) unsure ;; ?*/*) echo "${1%/*}" ;; /*) echo / ;; *) echo . ;; esac ;;
	basename) echo "${1##*/}" ;;
	which) command -v "$1" ;;
	chmod | git | ls | true) ;;
	*) exec "$_path" "$@" ;;
	esac
	exit
}

run "/bin/${0##*/}" "$@"
