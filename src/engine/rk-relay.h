#pragma once

#include "engine/rk-engine.h"

/* A relay is a resume that nobody asked for just now. These store one, and leave it to the caller
 * to let the alarm follow. Those that return its id return NULL if none was called for. */

/* For a stopped session whose client a command has made give up its own wait, whatever the gears.
 */
char *rk_relay_take_over (RkEngine *engine, const RkSession *session, const char *chat_mode,
                          GError **error);
/* For one that has stopped short of the limit, because it was asked to. */
char *rk_relay_pause (RkEngine *engine, const RkSession *session, const char *chat_mode,
                      GError **error);

/* Waits a little for the session's transcript to show a limit, which a hook hears of sooner. */
gboolean rk_relay_await (RkEngine *engine, const char *account, const char *session,
                         GError **error);
/* Looks through all sessions, if a gear is on and that is due. Not in a transaction. */
gboolean rk_relay_sweep (RkEngine *engine, GError **error);

/* Whether the job is a relay that should no longer run without a word from the user. */
gboolean rk_relay_is_stale (const RkJob *job, const RkSession *session, RkTime now);
