#include "engine/rk-chat.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-format.h"
#include "core/rk-text.h"
#include "engine/rk-alarm.h"
#include "engine/rk-configure.h"
#include "engine/rk-desktop.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-forecast.h"
#include "engine/rk-gears.h"
#include "engine/rk-install.h"
#include "engine/rk-queue.h"
#include "engine/rk-relay.h"
#include "engine/rk-review.h"
#include "engine/rk-stop.h"

#include <glib/gi18n.h>

#define SUBJECT_COLUMNS 50
#define MOST_LINES 15
#define UNINSTALL_NOTE "uninstall-asked"
#define ANSWER_PATIENCE (10 * RK_MINUTE)
/* Seconds after the limit in which a command that was typed during the turn reaches the hook. */
#define QUEUED_COMMAND_LAG 2

typedef struct
{
  RkEngine *engine;
  const RkAccount *account;
  const RkHookCall *call;
  const RkOrder *order;
  RkSession *session; /* NULL while nothing has been said in the chat */
  RkPlace place;
  GString *reply;
} Chat;

G_GNUC_PRINTF (2, 3)
static void
say (Chat *self, const char *format, ...)
{
  va_list arguments;

  if (self->reply->len > 0)
    g_string_append_c (self->reply, '\n');
  va_start (arguments, format);
  g_string_append_vprintf (self->reply, format, arguments);
  va_end (arguments);
}

static void
say_cure (Chat *self, const RkJob *job)
{
  char sigil = self->call->agent->command_sigil;

  if (job->route == RK_ROUTE_CONSENT)
    /* Translators: here and in the other chat replies, %c is the sign that starts a command. */
    say (self,
         _ ("To let Rekindle close this terminal when it is idle, type %crekindle allow-close."),
         sigil);
  else if (job->reason == RK_REASON_MOVED_ON || job->reason == RK_REASON_UNREADABLE
           || job->reason == RK_REASON_UNCONFIRMED)
    say (self, _ ("To retry it, type %1$cdelay retry %2$s."), sigil, job->id);
}

static gboolean
say_job (Chat *self, const char *id, GError **error)
{
  g_autoptr (RkView) view = rk_engine_view (self->engine, 0, 0, error);
  g_autoptr (RkJob) job = view != NULL ? rk_store_find_job (self->engine->store, id, error) : NULL;
  const RkStep *step = job != NULL ? rk_plan_find_step (view->plan, id) : NULL;
  g_autoptr (RkForecast) forecast =
      step != NULL ? rk_forecast_new (self->engine, view, step) : NULL;
  g_autofree char *summary = NULL;
  g_autofree char *lines = NULL;

  if (job == NULL)
    return FALSE;
  summary = rk_job_summary (job, SUBJECT_COLUMNS);
  lines = forecast != NULL ? g_strjoinv ("\n", forecast->lines)
                           : rk_reason_describe (job->reason, job->detail);
  say (self, "%s  %s · %s", job->id, summary,
       rk_job_mode (job) != NULL ? rk_job_mode (job) : job->account);
  say (self, "%s", lines);
  say_cure (self, job);
  return TRUE;
}

/* @job is the one that is being edited, or NULL. */
static gboolean
read_terms (const RkOrder *order, const RkJob *job, RkTerms *terms, char **text, GError **error)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  RkTermOptions options = order->options;

  if (order->refused_option != NULL)
    return rk_reject (error,
                      _ ("%s is not an option in the chat. If it is part of the message, put -- "
                         "and a space before it."),
                      order->refused_option);
  if (order->unclear_time != NULL)
    return rk_reject (
        error,
        _ ("The last word of “%s” could be a day or begin the message. Put the time in quotes."),
        order->unclear_time);
  options.own_time = job != NULL ? job->not_before : 0;
  if (!rk_terms_read_options (&options, rk_time_now (), zone, terms, error))
    return FALSE;
  if (job != NULL && *order->text == '\0' && !rk_terms_are_empty (terms))
    return TRUE;
  terms->text = *text = rk_text_to_prompt (order->text, strlen (order->text), error);
  return *text != NULL;
}

static gboolean
delay (Chat *self, GError **error)
{
  RkTerms terms = { 0 };
  g_autofree char *text = NULL;
  g_autofree char *id = NULL;

  if (self->session == NULL && self->call->folder == NULL)
    return rk_fail (error, _ ("The chat has no folder."));
  if (!read_terms (self->order, NULL, &terms, &text, error))
    return FALSE;
  terms.is_from_chat = TRUE;
  terms.mode = self->call->mode;
  if (terms.mode == NULL && self->session != NULL)
    terms.mode = rk_agent_parse_mode (self->call->agent, self->session->mode, NULL);

  id = rk_queue_message (self->engine, self->account->name, self->session, self->call->folder,
                         &terms, error);
  if (id == NULL)
    return FALSE;
  /* It is queued, so a failure to say more must not read as if it were not. */
  if (!say_job (self, id, NULL))
    say (self, "%s", id);
  if (self->session == NULL)
    say (self, "%s",
         _ ("Nothing has been said in this chat yet, so it starts a session of its own."));
  return TRUE;
}

static gboolean
change_job (Chat *self, GError **error)
{
  g_autoptr (RkJob) job = rk_store_find_job (self->engine->store, self->order->job, error);
  g_autofree char *text = NULL;
  RkTerms terms = { 0 };

  if (job == NULL)
    return FALSE;
  if (self->order->verb == RK_ORDER_EDIT)
    return read_terms (self->order, job, &terms, &text, error)
           && rk_queue_edit (self->engine, job->id, &terms, error)
           && say_job (self, job->id, error);
  if (self->order->verb == RK_ORDER_RETRY)
    return rk_queue_retry (self->engine, job->id, error) && say_job (self, job->id, error);
  return rk_stop_cancel (self->engine, (const char *[]){ job->id, NULL }, error)
         && say_job (self, job->id, error);
}

static gboolean
list (Chat *self, GError **error)
{
  g_autoptr (RkView) view = rk_engine_view (self->engine, 0, 0, error);
  guint n_shown = view != NULL ? MIN (view->state->jobs->len, MOST_LINES) : 0;

  for (guint i = 0; i < n_shown; i++)
    {
      const RkJob *job = view->state->jobs->pdata[i];
      const RkStep *step = rk_plan_find_step (view->plan, job->id);
      g_autofree char *summary = rk_job_summary (job, SUBJECT_COLUMNS);
      g_autofree char *folder = rk_format_folder (job->folder);
      g_autofree char *time = rk_format_step_time (view->state, step);
      g_autofree char *reason = rk_format_step_reason (view->state, step);
      g_autofree char *terms =
          g_strjoin (" · ",
                     g_strcmp0 (job->session, self->call->session) == 0 ? _ ("this chat")
                     : *folder != '\0'                                  ? folder
                                                                        : job->account,
                     rk_job_mode (job), NULL);

      say (self, "%s  %s · %s\n  %s · %s", job->id, summary, terms, time, reason);
    }
  if (view != NULL && n_shown == 0)
    say (self, "%s", _ ("Nothing is queued."));
  else if (view != NULL && n_shown < view->state->jobs->len)
    say (self, "%s", _ ("“rekindle list” shows the rest."));
  return view != NULL;
}

static gboolean
say_card (Chat *self, gboolean is_whole, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (self->engine, error);
  g_auto (RkGearCard) card = { 0 };
  g_autofree char *text = NULL;
  const RkJob *resume;

  if (state == NULL)
    return FALSE;
  card = rk_gears_read_card (self->engine, state, &self->place);
  text = is_whole ? rk_gear_card_describe (&card, state, &self->place)
                  : rk_gear_card_summarize (&card);
  resume = rk_state_find_resume (state, self->call->session);
  /* A Task gear is used up at once by a task that is stopped. */
  if (resume != NULL && !card.is_on && self->order->value == RK_GEAR_ON
      && self->order->scope == RK_SCOPE_TASK)
    {
      say (self, "%s", _ ("The stopped task will be resumed."));
      return say_job (self, resume->id, error);
    }

  say (self, "%s", text);
  if (card.is_on && rk_gears_lack_host (self->engine))
    say (self, "%s",
         _ ("No scheduler is there to start Rekindle, so nothing runs without its window or "
            "“rekindle serve”."));

  if (resume != NULL && !card.is_on && !is_whole)
    say (self, _ ("A resume is queued already. To drop it, type %1$cdelay cancel %2$s."),
         self->call->agent->command_sigil, resume->id);
  return resume == NULL || !card.is_on || say_job (self, resume->id, error);
}

static gboolean
say_log (Chat *self)
{
  g_autoptr (GPtrArray) lines = rk_audit_load (self->engine->home, self->account->agent);
  g_autoptr (GPtrArray) shown = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();

  for (guint i = lines->len; i-- > 0 && shown->len < MOST_LINES;)
    {
      char *line = rk_audit_describe (lines->pdata[i], rk_time_now (), zone);

      if (line != NULL)
        g_ptr_array_add (shown, line);
    }
  for (guint i = shown->len; i-- > 0;)
    say (self, "%s", (char *) shown->pdata[i]);
  say (self, "%s",
       _ ("Calls that changed nothing are left out. “rekindle log --jsonl” has them all."));
  return TRUE;
}

static gboolean
say_help (Chat *self)
{
  g_autoptr (GString) help = g_string_new (
      _ ("/delay TEXT  sends it when there is quota\n"
         "/delay at \"tomorrow 9:00\" TEXT\n"
         "/delay [--next-window] [--until 8:00] [--hold] [--legs 5] TEXT\n"
         "/delay list | edit ID TEXT | retry ID | cancel ID\n"
         "/rekindle on | off | inherit [task | session | project | all]  resumes by itself\n"
         "/rekindle status | log | uninstall"));

  g_strdelimit (help->str, "/", self->call->agent->command_sigil);
  say (self, "%s", help->str);
  return TRUE;
}

static GStrv
list_own_jobs (const Chat *self, const RkState *state)
{
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();

  for (guint i = 0; i < state->jobs->len; i++)
    {
      const RkJob *job = state->jobs->pdata[i];

      if (g_str_equal (rk_state_find_account (state, job->account)->agent, self->account->agent))
        g_strv_builder_add (ids, job->id);
    }
  return g_strv_builder_end (ids);
}

/* The same command again, in the same chat, is the answer. */
static gboolean
confirm_uninstall (Chat *self, RkTime now, gboolean *is_confirmed, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (self->engine->store);
  g_autofree char *asked = rk_store_get_note (self->engine->store, UNINSTALL_NOTE);
  g_autofree char *note = g_strdup_printf ("%" G_GINT64_FORMAT " %s", now, self->call->session);

  *is_confirmed = asked != NULL && g_str_has_suffix (asked, self->call->session)
                  && now - g_ascii_strtoll (asked, NULL, 10) < ANSWER_PATIENCE;
  rk_store_save_note (self->engine->store, UNINSTALL_NOTE, *is_confirmed ? NULL : note);
  return rk_store_commit (transaction, error);
}

static gboolean
forget_agent (Chat *self, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (self->engine->store);

  rk_store_forget_agent (self->engine->store, self->account->agent);
  rk_audit_erase (self->engine->home, self->account->agent);
  return rk_store_commit (transaction, error) && rk_dispatch_sync (self->engine, error);
}

static gboolean
uninstall (Chat *self, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (self->engine, error);
  g_auto (GStrv) ids = state != NULL ? list_own_jobs (self, state) : NULL;
  g_autoptr (GPtrArray) report = g_ptr_array_new_with_free_func (g_free);
  guint n_jobs = ids != NULL ? g_strv_length (ids) : 0;
  gboolean is_confirmed = n_jobs == 0;

  if (state == NULL
      || (!is_confirmed && !confirm_uninstall (self, state->now, &is_confirmed, error)))
    return FALSE;
  if (!is_confirmed)
    {
      say (self,
           ngettext (
               "%u job is waiting, and would be dropped. To uninstall anyway, type the same again.",
               "%u jobs are waiting, and would be dropped. To uninstall anyway, type the same "
               "again.",
               n_jobs),
           n_jobs);
      return TRUE;
    }

  for (guint i = 0; i < state->accounts->len; i++)
    if (rk_agent_of (state->accounts->pdata[i]) == self->call->agent
        && !rk_install_remove (self->engine, state->accounts->pdata[i], report, error))
      return FALSE;
  if (!rk_stop_cancel (self->engine, (const char *const *) ids, error)
      || !forget_agent (self, error))
    return FALSE;
  for (guint i = 0; i < report->len; i++)
    say (self, "%s", (char *) report->pdata[i]);
  say (self, _ ("The gears, jobs and log of %s are removed. Weekly preheats stay."),
       self->call->agent->title);
  return TRUE;
}

static gboolean
note_ended_wait (Chat *self, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (self->engine->store);
  g_autoptr (RkChat) chat = rk_store_load_chat (self->engine->store, self->session->id);

  chat->wait_ended_at = rk_time_now ();
  rk_store_save_chat (self->engine->store, chat);
  return rk_store_commit (transaction, error);
}

/* A slash command cancels the client's own wait for the reset without a word, unless it was typed
 * before that began. Any other might, so its resume is queued too, and stands down if the session
 * goes on by itself. */
static gboolean
take_over_wait (Chat *self, char **job, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (self->session == NULL || !rk_review_is_armed (self->engine, self->session)
      || self->order->verb == RK_ORDER_UNINSTALL)
    return TRUE;
  if (*self->call->prompt == self->call->agent->command_sigil
      && rk_time_now () >= self->session->client.armed_at + QUEUED_COMMAND_LAG
      && !note_ended_wait (self, error))
    return FALSE;
  if (self->order->value != RK_GEAR_OFF)
    *job = rk_relay_take_over (self->engine, self->session, self->call->mode, &failure);
  if (failure == NULL)
    return rk_alarm_choose_scheduler (self->engine, error)
           && rk_dispatch_sync (self->engine, error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
obey (Chat *self, GError **error)
{
  const RkOrder *order = self->order;

  switch (order->verb)
    {
    case RK_ORDER_DELAY:
      return delay (self, error);
    case RK_ORDER_LIST:
      return list (self, error);
    case RK_ORDER_EDIT:
    case RK_ORDER_CANCEL:
    case RK_ORDER_RETRY:
      return change_job (self, error);
    case RK_ORDER_GEAR:
      return rk_gears_set (self->engine, &self->place, order->scope, order->value, error)
             && say_card (self, FALSE, error);
    case RK_ORDER_STATUS:
      return say_card (self, TRUE, error);
    case RK_ORDER_LOG:
      return say_log (self);
    case RK_ORDER_ALLOW_CLOSE:
      say (self, "%s",
           _ ("From now on, Rekindle closes an idle terminal client that cannot be handed a "
              "prompt. The conversation is kept, and an unsent draft is lost."));
      return rk_configure (self->engine, RK_SETTING_CLOSE_IDLE_CLIENT, "yes", error);
    case RK_ORDER_UNINSTALL:
      return uninstall (self, error);
    default:
      return say_help (self);
    }
}

char *
rk_chat_obey (RkEngine *engine, const RkAccount *account, const RkHookCall *call,
              const RkOrder *order, GError **error)
{
  g_autoptr (RkSession) session =
      call->agent->read_session (account, call->session, call->transcript);
  g_autoptr (GString) reply = g_string_new (NULL);
  g_autofree char *resume = NULL;
  g_autoptr (GError) failure = NULL;
  Chat self = { engine,
                account,
                call,
                order,
                session,
                { account->name, call->session,
                  session != NULL && session->folder != NULL ? session->folder : call->folder },
                reply };

  rk_chat_leave_environment (engine, account);
  if (take_over_wait (&self, &resume, &failure))
    obey (&self, &failure);

  if (resume != NULL)
    say (&self,
         _ ("A command can end this terminal’s own auto-continue, so Rekindle resumes the "
            "interrupted task first. To drop that, type %1$cdelay cancel %2$s."),
         call->agent->command_sigil, resume);
  if (failure != NULL)
    {
      g_autofree char *apology = rk_chat_describe_failure (order, failure);

      say (&self, "%s", apology);
      g_propagate_error (error, g_steal_pointer (&failure));
    }

  return g_strdup (reply->str);
}

char *
rk_chat_describe_failure (const RkOrder *order, const GError *error)
{
  if (rk_text_is_empty (order->text) || g_error_matches (error, RK_ERROR, RK_ERROR_LATE))
    return g_strdup (error->message);
  /* Translators: why a message was not taken, and then the message. */
  return g_strdup_printf (order->verb == RK_ORDER_EDIT
                              ? _ ("Nothing was changed. %1$s\nYour text was:\n%2$s")
                              : _ ("Nothing was queued. %1$s\nYour text was:\n%2$s"),
                          error->message, order->text);
}

void
rk_chat_leave_environment (RkEngine *engine, const RkAccount *account)
{
  const RkAgent *agent = rk_agent_of (account);
  g_auto (GStrv) environment = g_get_environ ();
  g_auto (GStrv) desktop = rk_environment_pick (NULL, environment, rk_desktop_variables);
  g_auto (GStrv) names = NULL;

  /* With nothing remembered, this is the best that there is. */
  if (account->environment == NULL || *account->environment == NULL)
    return;
  names = g_listenv ();
  for (char **name = names; *name != NULL; name++)
    if (g_environ_getenv (desktop, *name) == NULL && !g_str_equal (*name, agent->folder_variable)
        && g_strcmp0 (*name, agent->token_variable) != 0)
      g_unsetenv (*name);
  rk_desktop_recall (engine->home);
}
