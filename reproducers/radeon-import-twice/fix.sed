# file: radeon/radeon_bo_gem.c
51a\
    struct radeon_bo_gem    *next_shared, **shared_link;
55a\
    struct radeon_bo_gem        *shared; /* those that an import can give again */
57a\
static void list_as_shared(struct radeon_bo_gem *bo)\
{\
    struct bo_manager_gem *manager = (struct bo_manager_gem *)bo->base.bom;\
\
    if (bo->shared_link)\
        return;\
    bo->next_shared = manager->shared;\
    if (bo->next_shared)\
        bo->next_shared->shared_link = &bo->next_shared;\
    bo->shared_link = &manager->shared;\
    manager->shared = bo;\
}\

135a\
    if (bo_gem->shared_link)\
        *bo_gem->shared_link = bo_gem->next_shared;\
    if (bo_gem->next_shared)\
        bo_gem->next_shared->shared_link = bo_gem->shared_link;\

360a\
    list_as_shared(bo_gem);
392a\
    for (struct radeon_bo_gem *old = ((struct bo_manager_gem *)bom)->shared; old; old = old->next_shared) {\
        if (old->base.handle == handle) {\
            free(bo);\
            radeon_bo_ref((struct radeon_bo *)old);\
            return (struct radeon_bo *)old;\
        }\
    }\
    list_as_shared(bo);
