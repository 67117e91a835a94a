# file: radeon/radeon_bo_gem.c
168a\
        bo_gem->map_count--;
173a\
    bo_gem->map_count -= ptr == MAP_FAILED;
