#pragma once

#include "engine/rk-engine.h"

/* The subcommand that worker processes run. */
#define RK_WORK_COMMAND "work"

/* What a host needs to know between two passes. */
typedef struct
{
  RkTime next_at;         /* when to make the next pass, or 0 */
  gboolean is_soon;       /* Work is under way or about to be, so a tick should stay. */
  gboolean needs_machine; /* That work is worth keeping the machine awake for. */
  GStrv transcripts;      /* A change in any of these may change the plan. */
} RkOutlook;

/* One pass of a host: brings every job up to date, starts a worker for each thing that is due,
 * and sets the alarm. Waits for no agent. */
gboolean rk_dispatch (RkEngine *engine, RkOutlook *outlook, GError **error);

/* What follows any change. The same, but it leaves the starting to a host, and calls one up if
 * something is due soon and there is a scheduler. */
gboolean rk_dispatch_sync (RkEngine *engine, GError **error);

/* Settles the jobs of dead runners, if there are any, and then syncs. */
gboolean rk_dispatch_recover (RkEngine *engine, GError **error);

/* These two start a worker for a hook, which must not wait for it. */
gboolean rk_dispatch_look (RkEngine *engine, const char *account, GError **error);
void rk_dispatch_relay (RkEngine *engine, const char *account, const char *session);
/* Starts a worker for push messages, if one is needed. */
void rk_dispatch_push (RkEngine *engine);

/* The body of a worker process, given what follows RK_WORK_COMMAND. */
gboolean rk_dispatch_work (RkEngine *engine, const char *const *arguments, GError **error);

void rk_outlook_clear (RkOutlook *outlook);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkOutlook, rk_outlook_clear)
