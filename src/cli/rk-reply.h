#pragma once

#include "cli/rk-cli.h"

/* Says what has become of the jobs in @ids and whether they will run, as "job" or, with
 * @as_list, as "jobs". Asks about close-idle-client if that now matters for the first time. */
gboolean rk_reply_with_jobs (RkCli *cli, const char *const *ids, gboolean as_list, GError **error);
gboolean rk_reply_with_job (RkCli *cli, const char *id, GError **error);

/* Says whether the step will run. */
void rk_reply_with_forecast (RkCli *cli, const RkView *view, const RkStep *step);
