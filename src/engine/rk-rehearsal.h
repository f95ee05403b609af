#pragma once

#include "agents/rk-agent.h"

#include <gio/gio.h>

/* A limit, the wait, the resume and a preheat, played through the real engine in a scratch folder
 * and with an agent's stand-in. */
typedef struct RkRehearsal RkRehearsal;

/* @stage is one of "limit", "wait", "resume" and "preheat". */
typedef void (*RkRehearsalFunc) (const char *stage, const char *sentence, gpointer data);

RkRehearsal *rk_rehearsal_new (const RkAgent *agent, GError **error);
/* Deletes the scratch folder. */
void rk_rehearsal_free (RkRehearsal *rehearsal);
/* Where its store is. */
const char *rk_rehearsal_get_home (RkRehearsal *rehearsal);

/* Blocks for a few seconds, and for @pause_seconds more at each stage, for people who watch. */
gboolean rk_rehearsal_play (RkRehearsal *rehearsal, int pause_seconds, RkRehearsalFunc func,
                            gpointer data, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkRehearsal, rk_rehearsal_free)
