#pragma once

#include "engine/rk-install.h"
#include "gui/rk-model.h"

#include <gtk/gtk.h>

/* What came of one action. */
typedef struct
{
  GPtrArray *surveys; /* of RkSurvey: every account, as it is now */
  char *changes;      /* a sentence a line, or NULL */
  char *failures;     /* likewise */
} RkHookNews;

typedef void (*RkHookNewsFunc) (gpointer widget, const RkHookNews *news);

/* Gives @widget hooks.survey, .install, .remove, .tap and .untap. Each takes an account's name, or
 * "" for all whose program is there. Installing goes on to ask for the consents that it lacks. */
void rk_hook_actions_add (gpointer widget, RkModel *model, RkHookNewsFunc func);
