/*
 * What the unit tests share: running a program's text in this process, and *scenes*. A scene is a
 * function that plays a library call, through the ops named scene*(), so that a test can
 * make the very mistake that a check is meant to see.
 */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "fuzz/executor/executor.h"

#define CONTEXT "ctx = ibv_open_device()\n"
#define DOMAIN CONTEXT "pd = ibv_alloc_pd(ctx)\n"
#define MEMORY DOMAIN "mem = memory()\n"

typedef void scene_function(struct step *step);

extern struct program program;
/* Whether the scene that is playing is to make its mistake. */
extern bool wrong;

void parse(const char *text);
void run_parsed(void);
/* Returns the title of the last finding that is not a note, or "". */
const char *play(scene_function *scene, const char *text);
/* The same in a child process, for a scene that a sanitizer ends. */
enum apart_result play_apart(scene_function *scene, const char *text, verdict_test *test);
const char *run_text(const char *text);
/* The check must fire with @title when the scene is wrong, and stay quiet when it is right. */
void assert_only_wrong_fires(scene_function *scene, const char *text, const char *title);
/* The caller frees the result. */
char *printed(const struct program *which);

#endif
