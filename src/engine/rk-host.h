#pragma once

#include "engine/rk-dispatch.h"
#include "platform/rk-lock.h"

/* Makes a pass whenever one is due, or the store or a watched transcript changes. It lives on the
 * default main loop, which it never blocks. */
typedef struct RkHost RkHost;

/* Called after each pass, with either its outlook or its error. */
typedef void (*RkHostFunc) (const RkOutlook *outlook, const GError *error, gpointer data);

RkHost *rk_host_new (const char *home, RkHostFunc func, gpointer data, GError **error);
/* Waits for a pass that is under way. */
void rk_host_free (RkHost *host);

/* Runs until nothing is due soon. */
gboolean rk_host_tick (RkEngine *engine, GError **error);
/* Runs until the process is asked to end. */
gboolean rk_host_serve (RkEngine *engine, RkHostFunc func, gpointer data, GError **error);

/* Tells other processes that a window hosts the engine, for as long as the lock is held. */
RkLock *rk_host_mark_window (RkEngine *engine, GError **error);

gboolean rk_host_has_window (RkEngine *engine);
gboolean rk_host_is_serving (RkEngine *engine);
gboolean rk_host_is_alive (RkEngine *engine);
RkTime rk_host_get_last_tick (RkEngine *engine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkHost, rk_host_free)
