# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2317 # record.sh calls these by name
# The programs of the corpus. run_NAME works until it is killed. work_NAME prints how much it has
# done; without one, that is the number of lines that it has printed.

PROGRAMS=(postgresql redis container python ruby gdb ripgrep fzf java node)
CGROUPS=/sys/fs/cgroup/corpus
POSTGRESQL=/usr/lib/postgresql/15/bin

# inside CMD...: runs CMD in the cgroup of $program, where all that is counted as that program runs
inside() (
	# shellcheck disable=SC2154 # record.sh sets it
	echo 0 >"$CGROUPS/$program/cgroup.procs" && exec "$@"
)

run_postgresql() {
	install -d -o postgres /run/postgresql
	sed -i '1i local all all trust' /etc/postgresql/15/main/pg_hba.conf
	inside setpriv --reuid postgres --regid postgres --init-groups "$POSTGRESQL/postgres" \
		-c config_file=/etc/postgresql/15/main/postgresql.conf -c ssl=off &
	until grep -q 'ready to accept' /tmp/postgresql.log; do sleep 1; done
	inside "$POSTGRESQL/pgbench" -U postgres -i -q postgres && : >/tmp/tables-made &&
		inside "$POSTGRESQL/pgbench" -U postgres -c 4 -T 86400 postgres
}

work_postgresql() {
	[[ -e /tmp/tables-made ]] &&
		"$POSTGRESQL/psql" -U postgres -Atc 'select count(*) from pgbench_history'
}

# load_redis PORT
load_redis() {
	until redis-cli -p "$1" ping; do sleep 0.5; done
	inside redis-benchmark -p "$1" -q -l -c 8 -P 16 -n 5000 -r 20000 -t set,get,incr,hset,zadd
}

commands_of_redis() {
	redis-cli -p "$1" info commandstats |
		awk -F '[=,]' '/^cmdstat_(set|get|incr|hset|zadd):/ { n += $2 } END { print n + 0 }'
}

run_redis() {
	inside redis-server --port 6379 --bind 127.0.0.1 --save '' &
	load_redis 6379
}

work_redis() {
	commands_of_redis 6379
}

# The server and its libraries have paths that exist only in its own mount namespace.
run_container() {
	mkdir -p /srv
	# shellcheck disable=SC2016 # the inner shell expands it
	inside unshare --mount --pid --fork sh -c 'busybox mount -o bind /usr /srv &&
		LD_LIBRARY_PATH=$(echo /srv/lib/*-linux-gnu) exec /srv/bin/redis-server \
			--port 6380 --bind 127.0.0.1 --save ""' &
	load_redis 6380
}

work_container() {
	commands_of_redis 6380
}

run_python() {
	inside python3 forking.py
}

run_ruby() {
	inside ruby orders.rb
}

# gdb reports each of the two errors by a C++ exception.
run_gdb() {
	yes $'print 1 + 2 * (3 / 0)\nprint no_such_name\noutput sizeof(long) * 6\necho \\n' |
		inside gdb -q -nx 2>/dev/null
}

run_ripgrep() {
	while inside rg --count-matches -i '\b\w+_\w+\(.*\w\)' /usr/lib/ruby; do :; done
}

run_fzf() {
	awk 'BEGIN { for (i = 0; i < 20000; i++)
		printf "src/module%d/library/part%d/source_file_%x.c\n", i % 89, i % 997, i }' >/tmp/paths
	while inside fzf --filter 'mod1libprt sfile' </tmp/paths >/dev/null; do echo filtered; done
}

run_java() {
	inside java -Xmx64m -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit \
		-XX:CompileCommand=quiet '-XX:CompileCommand=dontinline,Known::*' Known
}

run_node() {
	inside node --perf-basic-prof --no-turbo-inlining known.js
}
