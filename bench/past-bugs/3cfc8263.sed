# A completion channel can be destroyed under its CQ.
# file: libibverbs/verbs.c
711s/if (/if (0 \&\& /
