#pragma once

#include "engine/rk-engine.h"
#include "platform/rk-lock.h"

/* What a runner leaves for the case of its death, and what is made of that. */

/* The lock that shows a run to be alive. NULL with no error if another process has it. */
RkLock *rk_recovery_begin_run (RkEngine *engine, const char *run, GError **error);
/* Deletes the run's files. With its lock held. */
void rk_recovery_end_run (RkEngine *engine, const char *run);
/* Between these two the prompt is on record as sent, but known not to have gone. If the second
 * fails, it must not go. */
void rk_recovery_hold_prompt (RkEngine *engine, const char *run);
gboolean rk_recovery_release_prompt (RkEngine *engine, const char *run, GError **error);

gboolean rk_recovery_is_abandoned (RkEngine *engine, const RkJob *job);
/* Stops what dead runners left behind, and settles their jobs from the transcripts. */
gboolean rk_recovery_settle (RkEngine *engine, GError **error);
