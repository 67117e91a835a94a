/* What steering has cost a campaign. */
#ifndef CLI_CAMPAIGN_STEERING_H
#define CLI_CAMPAIGN_STEERING_H

#include "cli/cli.h"
#include "fuzz/targets/campaign.h"

/*
 * For each provider that ran: "provider", "programs", "checked_for_leaks", and "cut_short" by the
 * name of the known finding. @known is the runner's list of those.
 */
json_object *steering_describe(const struct board *board, const json_object *known);
void steering_print(const json_object *list);

#endif
