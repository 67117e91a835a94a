# mlx4 posts to an SRQ that is full.
# file: providers/mlx4/srq.c
80s/if (/if (0 \&\& /
