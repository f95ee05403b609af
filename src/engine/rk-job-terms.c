#include "engine/rk-job-terms.h"

#include "agents/rk-agent.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "core/rk-time-parse.h"
#include "engine/rk-review.h"
#include "platform/rk-path.h"

#include <glib/gi18n.h>

#define MOST_LEGS 100

static RkWish
read_wish (gboolean yes, gboolean no)
{
  return yes ? RK_WISH_YES : no ? RK_WISH_NO : RK_WISH_AS_IS;
}

static gboolean
exclude (gboolean has_first, const char *first, gboolean has_second, const char *second,
         GError **error)
{
  /* Translators: the placeholders are options of a command. */
  return !has_first || !has_second
         || rk_reject (error, _ ("Give only one of %1$s and %2$s."), first, second);
}

static gboolean
reject_stop_time (GError **error)
{
  return rk_reject (error, _ ("The stop time must be later than the job’s own time."));
}

static gboolean
parse_as_setting (RkSetting setting, const char *typed, char **value, GError **error)
{
  if (typed != NULL)
    rk_text_take (value, rk_setting_parse (setting, typed, error));
  return typed == NULL || *value != NULL;
}

static gboolean
apply_bounds (const RkState *state, RkJob *job, const RkTerms *terms, GError **error)
{
  if (terms->legs != 0)
    job->legs = terms->legs;
  if (terms->sets_hold)
    job->hold = terms->hold;
  if (terms->reserve != RK_WISH_AS_IS)
    job->uses_reserve = terms->reserve == RK_WISH_YES;
  if (terms->until != 0)
    job->until = terms->until != RK_NEVER ? terms->until : 0;
  return job->until <= state->now || job->until > job->not_before || reject_stop_time (error);
}

/* These terms bound a job, and so can change while it runs. */
static gboolean
has_bounds (const RkTerms *terms)
{
  return terms->legs != 0 || terms->until != 0 || terms->sets_hold
         || terms->reserve != RK_WISH_AS_IS;
}

gboolean
rk_terms_go_beyond_bounds (const RkTerms *terms)
{
  return terms->text != NULL || terms->at != 0 || terms->on_reset || terms->next_window
         || terms->paid != RK_WISH_AS_IS || terms->mode != NULL || terms->fallback_model != NULL
         || terms->on_model_limit != NULL;
}

gboolean
rk_terms_are_empty (const RkTerms *terms)
{
  return !has_bounds (terms) && !rk_terms_go_beyond_bounds (terms);
}

gboolean
rk_terms_parse_until (const char *text, RkTime now, RkTime start, GTimeZone *zone, RkTime *until,
                      GError **error)
{
  if (rk_clock_parse (text, &(int){ 0 }, NULL))
    now = MAX (now, start);
  return rk_time_parse (text, now, zone, RK_PARSE_DEFAULT, until, error)
         && (*until > now || reject_stop_time (error));
}

gboolean
rk_terms_read_options (const RkTermOptions *options, RkTime now, GTimeZone *zone, RkTerms *terms,
                       GError **error)
{
  RkTime start;

  *terms = (RkTerms){ .on_reset = options->on_reset,
                      .next_window = options->next_window,
                      .mode = options->mode,
                      .fallback_model = options->fallback_model,
                      .on_model_limit = options->on_model_limit,
                      .until = options->no_until ? RK_NEVER : 0,
                      .paid = read_wish (options->allow_paid, options->forbid_paid),
                      .reserve = read_wish (options->use_reserve, options->keep_reserve),
                      .sets_hold = options->hold || options->no_hold,
                      .hold = options->hold ? RK_HOLD_ALWAYS : RK_HOLD_NEVER };

  if ((options->at != NULL) + options->on_reset + options->next_window > 1)
    return rk_reject (error, _ ("Give only one of --at, --on-reset and --next-window."));
  if (!exclude (options->allow_paid, "--allow-paid", options->forbid_paid, "--no-paid", error)
      || !exclude (options->use_reserve, "--use-reserve", options->keep_reserve, "--keep-reserve",
                   error)
      || !exclude (options->hold, "--hold", options->no_hold, "--no-hold", error)
      || !exclude (options->until != NULL, "--until", options->no_until, "--no-until", error))
    return FALSE;

  if (options->at != NULL
      && !rk_time_parse (options->at, now, zone, RK_PARSE_DEFAULT, &terms->at, error))
    return FALSE;
  start = terms->at != 0 || terms->on_reset || terms->next_window ? terms->at : options->own_time;
  return (options->until == NULL
          || rk_terms_parse_until (options->until, now, start, zone, &terms->until, error))
         && (options->legs == NULL
             || rk_text_to_number (options->legs, "--legs", 1, MOST_LEGS, &terms->legs, error));
}

RkTime
rk_terms_find_next_window (const RkState *state, const RkJob *job)
{
  const RkAccount *account = rk_state_find_account (state, job->account);
  const RkWindow *window = rk_quota_find (&account->quota, RK_LIMIT_FIVE_HOUR, NULL);

  if (rk_state_find_barrier (state, job) != NULL)
    return 0;
  if (window != NULL && window->resets_at >= state->now)
    return window->resets_at + 1;
  /* With no reading, any window that is open now is over in five hours. */
  return account->look == RK_LOOK_READ ? 0 : state->now + RK_WINDOW_LENGTH;
}

void
rk_terms_apply_defaults (const RkState *state, RkJob *job)
{
  job->legs = rk_settings_get_number (&state->settings, RK_SETTING_LEGS);
  job->fallback_model = g_strdup (rk_settings_get (&state->settings, RK_SETTING_FALLBACK_MODEL));
  job->stop_at_model_limit = rk_settings_is (&state->settings, RK_SETTING_ON_MODEL_LIMIT, "stop");
}

RkJob *
rk_terms_new_job (const RkState *state, RkJobKind kind, const char *account,
                  const RkSession *session, const char *folder)
{
  RkJob *job = rk_job_new (kind, account, state->now);

  if (kind == RK_JOB_PREHEAT)
    return job;
  if (session != NULL)
    rk_review_copy_session (job, session);
  else
    {
      const RkAgent *agent = rk_agent_of (rk_state_find_account (state, account));

      job->session = g_uuid_string_random ();
      job->folder = rk_path_resolve (folder);
      job->session_mode = g_strdup (rk_settings_get (&state->settings, agent->mode_setting));
    }
  if (kind == RK_JOB_RESUME && session != NULL)
    {
      job->text = g_strdup (rk_settings_get (&state->settings, RK_SETTING_CONTINUE_PROMPT));
      job->mark = session->length;
    }

  rk_terms_apply_defaults (state, job);
  return job;
}

gboolean
rk_terms_apply (const RkState *state, RkJob *job, const RkTerms *terms, GError **error)
{
  const RkAgent *agent = rk_agent_of (rk_state_find_account (state, job->account));
  const char *mode = terms->mode != NULL ? rk_agent_parse_mode (agent, terms->mode, error) : NULL;
  g_autofree char *on_model_limit = NULL;

  if (terms->mode != NULL && mode == NULL)
    return FALSE;
  if (!parse_as_setting (RK_SETTING_FALLBACK_MODEL, terms->fallback_model, &job->fallback_model,
                         error)
      || !parse_as_setting (RK_SETTING_ON_MODEL_LIMIT, terms->on_model_limit, &on_model_limit,
                            error))
    return FALSE;

  if (on_model_limit != NULL)
    job->stop_at_model_limit = g_str_equal (on_model_limit, "stop");
  if (rk_text_is_empty (job->fallback_model)
      || (on_model_limit != NULL && terms->fallback_model == NULL))
    g_clear_pointer (&job->fallback_model, g_free);
  if (terms->is_from_chat)
    job->origin = RK_ORIGIN_CHAT;
  else if (job->origin == RK_ORIGIN_CHAT && mode != NULL && g_strcmp0 (mode, job->named_mode) != 0)
    job->origin = RK_ORIGIN_USER;
  if (mode != NULL || terms->own_mode)
    rk_text_set (&job->named_mode, mode);
  if (terms->text != NULL && g_strcmp0 (terms->text, job->text) != 0)
    {
      rk_text_set (&job->text, terms->text);
      job->delivered = FALSE;
    }
  if (terms->at != 0 || terms->on_reset || terms->next_window)
    job->not_before = terms->at;

  if (terms->paid != RK_WISH_AS_IS)
    job->allow_paid = terms->paid == RK_WISH_YES;
  if (terms->at != 0 || terms->asks_for_leg)
    rk_job_ask_for_leg (job);
  job->watch |= terms->watch;
  return apply_bounds (state, job, terms, error);
}
