#!/bin/bash
# bench/mutants.awk lists the releases, the failure checks and the unlocks in scope, and no more.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

echo 'a.c: make_queue' >scope
cat >a.c <<'SOURCE'
static int make_queue(struct queue *queue,
		      int size)
{
	if (size > 4)
		return 1;
	queue->ring = calloc(size,
			     8);
	if (!queue->ring)
		return 1;
	/* free(queue); */
	pthread_spin_destroy(&queue->lock);
	pthread_mutex_unlock(&table_lock);
	munmap(queue->page, 4096);
}

void other(struct queue *queue)
{
	free(queue);
}
SOURCE
exits 0 awk -f "$root/bench/mutants.awk" scope a.c
cut -f 1 stdout | diff - <(printf 'a.c:%s\n' 8:unchecked 12:locked 13:dropped 13:doubled) ||
	fail "other mutants were listed"

cat >a.c <<'SOURCE'
int make_queue(struct queue *queue)
{
	pthread_mutex_lock(&table_lock);
	pthread_spin_lock(&queue->lock);
	if (queue->full)
		pthread_mutex_unlock(&table_lock);
	pthread_mutex_unlock(&table_lock);
}
SOURCE
exits 0 awk -v locks=1 -f "$root/bench/mutants.awk" scope a.c
[[ $(cut -f 1,2 stdout) == $'a.c:3:unlocked\t3 6 7' ]] || fail "other lockings were listed"
