# An extended SRQ does not get its PD.
# file: libibverbs/cmd_srq.c
66s/^/if (0) /
