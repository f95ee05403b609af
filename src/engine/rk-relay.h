#pragma once

#include "engine/rk-engine.h"

/* A relay is a resume that nobody asked for just now. These store one, and leave it to the caller
 * to let the alarm follow. Those that return its id return NULL if none was called for. */

/* For a session that the limit has stopped, if a gear covers it, or in any case if @is_owed. */
char *rk_relay_limit (RkEngine *engine, const RkSession *session, gboolean is_owed, GError **error);
/* For one that has stopped short of the limit, because it was asked to. */
char *rk_relay_pause (RkEngine *engine, const RkSession *session, RkTime reset, GError **error);

/* Waits a little for the session's transcript to show a limit, which a hook hears of sooner. */
gboolean rk_relay_await (RkEngine *engine, const char *account, const char *session,
                         GError **error);
/* Looks through all sessions, if a gear is on and that is due. Not in a transaction. */
gboolean rk_relay_sweep (RkEngine *engine, GError **error);

/* Whether the job is a relay that should no longer run without a word from the user. */
gboolean rk_relay_is_stale (const RkJob *job, const RkSession *session, RkTime now);
