#pragma once

#include "agents/rk-agent.h"

/* @stage is one of "limit", "wait", "resume" and "preheat". */
typedef void (*RkRehearsalFunc) (const char *stage, const char *sentence, gpointer data);

/* Plays a limit, the wait, the resume and a preheat through the real engine, in a scratch folder
 * and with @agent's stand-in. Runs the default main loop for about ten seconds. */
gboolean rk_rehearse (const RkAgent *agent, RkRehearsalFunc func, gpointer data, GError **error);
