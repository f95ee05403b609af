#pragma once

#include "engine/rk-engine.h"

/* How to open a session for a person. */
typedef struct
{
  GStrv command;
  GStrv environment;
  char *folder;
} RkTakeover;

/* Ends the jobs in @ids, and waits until their runs and tools have stopped. */
gboolean rk_stop_cancel (RkEngine *engine, const char *const *ids, GError **error);

/* The job that a takeover with no id means: the running one, or else the one that ran last. */
RkJob *rk_stop_find_latest (RkEngine *engine, GError **error);
/* Stops whatever runs in the job's session. Refuses if the session is open elsewhere. */
RkTakeover *rk_stop_take_over (RkEngine *engine, const RkJob *job, GError **error);
/* Fails as that would, but stops nothing. */
gboolean rk_stop_can_take_over (RkEngine *engine, const RkJob *job, GError **error);
void rk_takeover_free (RkTakeover *takeover);

/* Removes the hooks and the alarm and, with @purge, stops all work and deletes Rekindle's data.
 * Works on a store that cannot be opened, too. @report is as for rk_install_remove(). */
gboolean rk_stop_uninstall (const char *home, gboolean purge, GPtrArray *report, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkTakeover, rk_takeover_free)
