# The first process of a workshop, in bash. It unpacks the tree from its input, runs one script,
# and reports what is left. Its arguments: HOME DIR SHELL FAILING SCRIPT FOLDER...
ulimit -u 128 -d 1048576 -f 4096 -t 60 -c 0 || exit
own=/.jail/own
export PATH=$own/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin HOME=$1 USER=dev FAILING_STEP=$4 LC_ALL=C
export BASH_ENV=$own/.zshenv ZDOTDIR=$own NODE_PATH=/usr/share/nodejs
export GIT_AUTHOR_NAME=dev GIT_AUTHOR_EMAIL=dev GIT_COMMITTER_NAME=dev GIT_COMMITTER_EMAIL=dev
tar -xmf - --no-overwrite-dir && cd "$2" || exit
echo ready

# Every descendant holds descriptor 7, so this waits for background jobs too.
exec 9>&1 2>$own/output
_=$(exec 7>&1 >&2 <$own/empty; exec "$3" -c "$5")

cd / || exit
shift 5
for folder; do [ -d "$folder" ] && echo "folder $folder"; done
for disk in $own/disks/*; do [ -f "$disk" ] && ! cmp -s "$disk" "/dev/${disk##*/}" && echo disk; done
grep -rhIs '^keep: ' /data /tmp /dev/shm
[ $? -le 2 ] && echo done
