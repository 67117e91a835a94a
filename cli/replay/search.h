/* Searches that run one program many times. */
#ifndef CLI_REPLAY_SEARCH_H
#define CLI_REPLAY_SEARCH_H

#include "cli/inputs/inputs.h"
#include "cli/replay/runner.h"

typedef void reply_taker(const struct input *input, const json_object *reply);

/* Runs @input, and with @faults once more for each fault point. False if it does not parse. */
bool sweep_program(const struct input *input, bool steer, bool faults, reply_taker *take);

/* Gives a new @finding of @input the reach that replays show, in its report too. */
void rate_finding(json_object *finding, const struct input *input, bool steer);

/* The smallest program that gives @finding, as "program" and "binary". */
json_object *shrink(const json_object *finding, const struct input *input, bool steer);

#endif
