#include "agents/rk-agent.h"

#include "core/rk-text.h"

#include <glib/gi18n.h>

#define ACTIVITY_COLUMNS 120

static void
take_reply (RkOutcome *outcome, const char *activity)
{
  outcome->replied = TRUE;
  outcome->ending = RK_ENDING_CUT_OFF;
  outcome->limit = (RkLimit){ 0 };
  if (!rk_text_is_empty (activity))
    rk_text_take (&outcome->activity, rk_text_summary (activity, ACTIVITY_COLUMNS));
}

void
rk_outcome_clear (RkOutcome *outcome)
{
  g_free (outcome->session);
  g_free (outcome->prompt);
  g_free (outcome->turn);
  g_free (outcome->reply);
  g_free (outcome->activity);
  g_free (outcome->denied);
  g_free (outcome->files);
  g_free (outcome->error);
  *outcome = (RkOutcome){ 0 };
}

void
rk_tools_add (char **list, const char *tools)
{
  rk_text_add_items (list, tools, ", ");
}

void
rk_outcome_add_file (RkOutcome *outcome, const char *path)
{
  g_autofree char *line = path != NULL ? g_strdelimit (g_strdup (path), "\n", ' ') : NULL;

  rk_text_add_items (&outcome->files, line, "\n");
}

void
rk_outcome_take_text (RkOutcome *outcome, const char *text)
{
  take_reply (outcome, text);
  if (!rk_text_is_empty (text))
    rk_text_set (&outcome->reply, text);
}

void
rk_outcome_take_call (RkOutcome *outcome, const char *tool, const char *subject)
{
  g_autofree char *activity = g_strjoin (": ", tool != NULL ? tool : "", subject, NULL);

  take_reply (outcome, activity);
}

void
rk_outcome_take_error (RkOutcome *outcome, RkLimit limit, const char *text)
{
  outcome->limit = limit;
  outcome->ending = limit.kind != RK_LIMIT_NONE ? RK_ENDING_LIMIT : RK_ENDING_ERROR;
  rk_text_take (
      &outcome->error,
      rk_text_summary (rk_text_is_empty (text) ? _ ("The prompt did not reach the model") : text,
                       RK_ERROR_COLUMNS));
}
