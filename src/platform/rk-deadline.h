#pragma once

#include "core/rk-time.h"

/* A timer on the wall clock, on the default main loop. GLib's own timers stand still in sleep.
 * This one also fires early when the clock is set or the time zone changes. */
typedef struct RkDeadline RkDeadline;

RkDeadline *rk_deadline_new (void (*func) (gpointer data), gpointer data);
void rk_deadline_free (RkDeadline *deadline);
/* 0 means no deadline. */
void rk_deadline_set (RkDeadline *deadline, RkTime at);
