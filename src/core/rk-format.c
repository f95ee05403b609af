#include "core/rk-format.h"

#include "core/rk-interface.h"
#include "core/rk-text.h"

#include <glib/gi18n.h>

#define TITLE_COLUMNS 30

char *
rk_format_step_cause (const RkState *state, const RkStep *step)
{
  const RkJob *ahead = step->reason == RK_REASON_BEHIND && rk_interface_is (RK_INTERFACE_WINDOW)
                           ? rk_state_find_job (state, step->detail)
                           : NULL;
  g_autofree char *summary = ahead != NULL ? rk_job_summary (ahead, TITLE_COLUMNS) : NULL;

  /* Translators: the placeholder is a job, as in: Resume “Fix the tests”. */
  return ahead != NULL ? g_strdup_printf (_ ("In line after %s"), summary)
                       : rk_reason_describe (step->reason, step->detail);
}

char *
rk_format_folder (const char *folder)
{
  const char *home = g_get_home_dir ();
  gsize length = strlen (home);

  if (folder != NULL && length > 1 && g_str_has_prefix (folder, home)
      && (folder[length] == '\0' || G_IS_DIR_SEPARATOR (folder[length])))
    return g_strconcat ("~", folder + length, NULL);
  return g_strdup (folder != NULL ? folder : "");
}

char *
rk_format_step_time (const RkState *state, const RkStep *step)
{
  g_autofree char *time = NULL;

  if (step->at == 0)
    return g_strdup ("—");
  if (step->at == state->now)
    return g_strdup (step->is_estimate ? _ ("next") : _ ("now"));
  time = rk_time_format_full (step->at, state->now, state->zone);
  /* Translators: the placeholder is a time. */
  return step->is_estimate ? g_strdup_printf (_ ("about %s"), time) : g_steal_pointer (&time);
}

char *
rk_format_step_reason (const RkState *state, const RkStep *step)
{
  g_autofree char *reason = rk_format_step_cause (state, step);
  g_autofree char *end = step->window_ends_at != 0
                             ? rk_time_format (step->window_ends_at, step->at, state->zone)
                             : NULL;

  if (step->job != NULL && step->job->activity != NULL)
    return g_strdup (step->job->activity);
  /* Translators: a reason, and the time at which a window ends. */
  return end != NULL ? g_strdup_printf (_ ("%1$s (resets %2$s)"), reason, end)
                     : g_steal_pointer (&reason);
}

char *
rk_format_terms (const RkJob *job)
{
  g_autofree char *folder = rk_format_folder (job->folder);
  GString *terms;

  if (job->kind == RK_JOB_PREHEAT)
    return NULL;
  terms = g_string_new (folder);
  if (job->kind == RK_JOB_MESSAGE && job->title != NULL)
    {
      g_autofree char *title = rk_text_summary (job->title, TITLE_COLUMNS);

      g_string_append_printf (terms, " · “%s”", title);
    }
  else if (job->transcript == NULL)
    g_string_append_printf (terms, " · %s", _ ("new session"));
  if (job->model != NULL)
    g_string_append_printf (terms, " · %s", job->model);
  g_string_append_printf (g_string_append (terms, " · "), _ ("%s mode"), rk_job_mode (job));
  g_string_append_printf (g_string_append (terms, " · "),
                          ngettext ("up to %d leg", "up to %d legs", job->legs), job->legs);
  if (job->allow_paid)
    g_string_append_printf (terms, " · %s", _ ("may spend credits"));
  return g_string_free (terms, FALSE);
}

char *
rk_format_event (RkReason reason, const char *detail, RkTime at, RkTime until, GTimeZone *zone)
{
  g_autofree char *event = rk_reason_describe (reason, detail);
  g_autofree char *time = until > at ? rk_time_format (until, at, zone) : NULL;

  /* Translators: an event in the log, and a time. */
  return time != NULL ? g_strdup_printf (_ ("%1$s (until %2$s)"), event, time)
                      : g_steal_pointer (&event);
}

const char *
rk_format_window_name (const RkWindow *window)
{
  static const char *const names[] = { [RK_LIMIT_FIVE_HOUR] = N_ ("5 hours"),
                                       [RK_LIMIT_WEEKLY] = N_ ("Week"),
                                       [RK_LIMIT_UNSTATED] = N_ ("Limit"),
                                       [RK_LIMIT_SPEND] = N_ ("Spending") };

  return window->kind == RK_LIMIT_MODEL ? window->model : _ (names[window->kind]);
}

char *
rk_format_window_reset (const RkState *state, const RkWindow *window)
{
  g_autofree char *reset = rk_time_format_full (window->resets_at, state->now, state->zone);

  if (window->resets_at == 0)
    return g_strdup (rk_format_window_percent (window) > 0 ? _ ("reset not known")
                                                           : _ ("no window open"));
  return g_strdup_printf (
      window->resets_at > state->now ? _ ("resets %s") : _ ("was due to reset %s"), reset);
}

int
rk_format_window_percent (const RkWindow *window)
{
  return (int) CLAMP (window->used + 0.001, 0, 999);
}
