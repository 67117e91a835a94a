#!/bin/bash
# Under MSan, what one program leaves unwritten in the ledgers' pool is not held against the next.
# shellcheck source=tests/support.sh
. "$(dirname "$0")/../support.sh"

cat >twice.c <<'END'
#include "base/sanitizer.h"
#include "seam/state/pool.h"

#define BYTES (16 << 20)

int main(void)
{
	void *block = pool_allocate(BYTES);

	mark_uninitialised(block, BYTES);
	if (first_uninitialised(block, BYTES) != 0)
		return 2;
	pool_reset();
	return first_uninitialised(pool_allocate(BYTES), BYTES) >= 0;
}
END
exits 0 clang -D_GNU_SOURCE -fsanitize=memory -ffunction-sections -Wl,--gc-sections -I"$root" twice.c \
	"$root/seam/state/pool.c" -o twice
exits 0 ./twice
