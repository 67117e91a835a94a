# file: xf86drm.c
1746c\
    drmHashEntry  *entry;\
\
    if (!drmHashTable || drmHashLookup(drmHashTable, key, (void **)&entry))\
        return close(fd);
