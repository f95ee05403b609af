#pragma once

#include "agents/rk-agent.h"

/* What the agents' stand-ins share. Their only state is one file that holds the window. */

#define RK_STAND_IN_REPLY "All done, and the tests pass."

typedef struct
{
  int used;
  RkTime resets_at; /* 0 if none is open */
} RkStandInWindow;

/* Puts the stand-in that has @folder as its config folder at its limit. */
gboolean rk_stand_in_stage_limit (const char *folder, RkTime resets_at, GError **error);

RkStandInWindow rk_stand_in_get_window (const char *folder);
/* The window that a request falls into, which it opens if need be. */
RkStandInWindow rk_stand_in_make_request (const char *folder, gboolean is_ping);

const char *rk_stand_in_get_option (const char *const *arguments, const char *option);
/* Makes the file and its folder if need be. */
gboolean rk_stand_in_append (const char *path, const char *text);
