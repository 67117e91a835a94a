# hns loses the SRQ's entries of the completions that it cleans away.
# file: providers/hns/hns_roce_u_hw_v2.c
1586s/if (/if (0 \&\& /
