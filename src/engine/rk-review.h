#pragma once

#include "engine/rk-engine.h"

/* Copies into @job what it shows of @session. */
void rk_review_copy_session (RkJob *job, const RkSession *session);

/* Says that this process is about to become the session's client. Until it shows up as such,
 * nothing else may start there. */
gboolean rk_review_reserve_session (RkEngine *engine, const char *session, GError **error);

/* Looks at the session of a job that is not yet under way, and brings the job and the account's
 * quota up to date: the route, what the job waits on, and whether it should stand down. Saves
 * neither. Returns the session, or NULL if there is none. In a transaction. */
RkSession *rk_review_job (RkEngine *engine, RkState *state, RkJob *job);
/* The same for every job that is not running, reading each session once. */
void rk_review_all (RkEngine *engine, RkState *state);
/* Whether the session's client will go on by itself after the reset. */
gboolean rk_review_is_armed (RkEngine *engine, const RkSession *session);
