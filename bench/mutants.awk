# Lists the mechanical mutants of the functions in scope, one a line. "FILE: *" takes all of a file's.
#     FILE:LINE:KIND <tab> LAST LINE <tab> FUNCTION <tab> TEXT
# With -v locks=1 it lists others: a function without its locking and unlocking of one lock. Those
# have all their lines in place of the last.
# Usage: awk -f mutants.awk scope.txt FILE...   (from the top of the tree that has the files)

FNR == NR {
	for (i = 1; i <= NF && !/^(#|library )/; i++) {
		if ($i ~ /:$/)
			file = substr($i, 1, length($i) - 1)
		else
			in_scope[file, $i] = 1
	}
	next
}

function list(kind) {
	printf "%s:%d:%s\t%d\t%s\t%s\n", FILENAME, first, kind, FNR, name, text
}

function is_release(callee) {
	# glibc's locks hold nothing that could be released.
	if (callee ~ /^pthread_|lock_destroy$/)
		return 0
	return tolower(callee) ~ /free([^z]|$)|destroy|dealloc|dereg|unmap|close|dofork|shmdt|uninit|deinit|terminate|_put$|_put_|unref|_clear_(qp|uidx)$/
}

# Whether it tests a call for failure: its own, or that of the statement before.
function tests_a_call(condition,    negated) {
	sub(/^if \((unlikely\()?/, "", condition)
	negated = sub(/^!/, "", condition)
	if (assigned == "" || index(condition, assigned) != 1)
		return condition !~ /^[a-z0-9]*_is_/ &&
			tolower(condition) ~ /^[a-z0-9_]*(alloc|map|cmd|ioctl|fork|madvise|open)[a-z0-9_]*\(/
	condition = substr(condition, length(assigned) + 1)
	# An error number is a failure if it is set, and anything else if it is not.
	if (condition ~ /^\)+( \{)?$/)
		return negated != (assigned ~ /^(r|rc|rv|ret|res|err|errno|error|status)$/)
	return condition ~ /^ (< 0|!= 0|== (NULL|MAP_FAILED|-1|\(void \*\) ?-1))\)+( \{)?$/
}

function take_locking(callee,    lock) {
	lock = substr(text, length(callee) + 1)
	if (text !~ /^[A-Za-z0-9_]+\(.*\);$/ || callee !~ /_(un)?lock(_cqs)?$/)
		return
	if (callee !~ /unlock/ && !(lock in taken)) {
		taken[lock] = first
		locking[lock] = text
	}
	released[lock] += callee ~ /unlock/
	lines[lock] = lines[lock] " " first
}

function list_lockings(    lock) {
	for (lock in taken)
		if (released[lock])
			printf "%s:%d:unlocked\t%s\t%s\t%s\n", FILENAME, taken[lock], substr(lines[lock], 2), name, locking[lock]
	delete taken
	delete released
	delete lines
}

function take_statement(    callee) {
	callee = text
	sub(/\(.*/, "", callee)
	if (locks) {
		take_locking(callee)
	} else if (text ~ /^if \(.*\)( \{)?$/ && tests_a_call(text)) {
		list("unchecked")
	} else if (text ~ /^[A-Za-z0-9_]+\(.*\);$/ && callee ~ /unlock/) {
		list("locked")
	} else if (text ~ /^[A-Za-z0-9_]+\(.*\);$/ && is_release(callee)) {
		list("dropped")
		list("doubled")
	}
	assigned = ""
	if (text ~ /^[^ (]+ = (\([^)]*\) ?)?[A-Za-z0-9_]+\(.*;$/)
		assigned = substr(text, 1, index(text, " ") - 1)
}

# A function's name is the last that its head has before a parenthesis.
/^[A-Za-z_]/ && !in_body && !/^__attribute__/ && match($0, /[A-Za-z0-9_]+\(/) {
	name = substr($0, RSTART, RLENGTH - 1)
	if (name == "LATEST_SYMVER_FUNC" && match($0, /\([a-z0-9_]+/))
		name = substr($0, RSTART + 1, RLENGTH - 1)
}
/^\{/ { in_body = 1; text = assigned = ""; next }
/^\}/ { in_body = 0; list_lockings() }
!in_body || !((FILENAME, name) in in_scope || (FILENAME, "*") in in_scope) { next }
/^#|^[ \t]*(\/\*|\* |\*\/|\*$|\/\/|$)/ { next }

{
	line = $0
	gsub(/^[ \t]+|[ \t]+$/, "", line)
	gsub(/\t/, " ", line)
	if (text == "")
		first = FNR
	text = text == "" ? line : text " " line
	if (gsub(/\(/, "(", text) > gsub(/\)/, ")", text) || text ~ /=$/)
		next
	take_statement()
	text = ""
}
