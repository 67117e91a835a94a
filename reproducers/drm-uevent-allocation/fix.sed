# file: xf86drm.c
3539a\
    if (num < 0)\
        return NULL;
