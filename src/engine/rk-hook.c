#include "engine/rk-hook.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-text.h"
#include "engine/rk-accounts.h"
#include "engine/rk-audit.h"
#include "engine/rk-chat.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-relay.h"

#include <glib/gi18n.h>

#define NEAR_THE_WALL 80
#define READING_AGE (10 * RK_MINUTE)
#define READING_AGE_NEAR_THE_WALL (RK_QUOTA_CACHE + 15)

/* For the model, and so not translated. */
#define PAUSE_REQUEST                                                                              \
  "The usage limit is almost reached. Finish the step that you are on, so that nothing is left "   \
  "half done. Then say in a few lines what is done and what comes next, and end your turn. Start " \
  "nothing new: this session will be resumed after the limit resets."

typedef struct
{
  const RkHookCall *call;
  const char *account_name;
  RkEngine *engine;
  RkState *state;
  RkAccount *account;
  GPtrArray *gears;
  const RkGear *gear;

  const char *outcome;
  char *output;
  GError *error;
} Hook;

static gboolean
load (Hook *self)
{
  if (self->state == NULL)
    self->state = rk_engine_load (self->engine, &self->error);
  if (self->state != NULL && self->account == NULL)
    self->account = rk_accounts_choose_for_chat (
        self->state, &(RkChoice){ self->call->agent->name, self->account_name },
        self->call->transcript, &self->error);
  return self->account != NULL;
}

static gboolean
is_on (const Hook *self)
{
  return self->gear != NULL && self->gear->value == RK_GEAR_ON;
}

static gboolean
is_our_prompt (const Hook *self)
{
  g_autofree char *typed = g_strstrip (g_strdup (self->call->prompt));

  for (guint i = 0; i < self->state->jobs->len; i++)
    {
      const RkJob *job = self->state->jobs->pdata[i];
      g_autofree char *sent =
          job->sent_text != NULL ? g_strstrip (g_strdup (job->sent_text)) : NULL;

      /* A new session has no id of ours yet. */
      if (g_strcmp0 (sent, typed) == 0
          && (job->transcript == NULL || g_strcmp0 (job->session, self->call->session) == 0))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_for_task (const Hook *self)
{
  return self->gear != NULL && self->gear->scope == RK_SCOPE_TASK;
}

static RkSession *
read_session (const Hook *self)
{
  return self->call->agent->read_session (self->account, self->call->session,
                                          self->call->transcript);
}

/* What is typed while the agent works comes as a prompt too. */
static gboolean
is_mid_turn (Hook *self)
{
  g_autoptr (RkSession) session = load (self) ? read_session (self) : NULL;

  return session != NULL && !session->is_finished && session->limit.kind == RK_LIMIT_NONE;
}

/* Ends a pause. A Task gear is used up, unless this is where its task begins. */
static void
pass_turn (Hook *self, RkChat *chat, gboolean begins_task)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (self->engine->store);

  if (begins_task)
    {
      RkGear begun = *self->gear;

      begun.has_begun = TRUE;
      rk_store_save_gear (self->engine->store, &begun);
    }
  else if (is_for_task (self))
    rk_store_remove_gear (self->engine->store, self->gear);
  chat->is_pausing = FALSE;
  rk_store_save_chat (self->engine->store, chat);
  rk_store_commit (transaction, &self->error);
}

/* A prompt begins the task that a Task gear is for, or else shows that it is over. A pause that has
 * outlasted its reset is of a turn that was cut off, though the transcript shows no end. */
static void
take_prompt (Hook *self)
{
  g_autoptr (RkChat) chat = rk_store_load_chat (self->engine->store, self->call->session);

  if (is_for_task (self) && !self->gear->has_begun)
    pass_turn (self, chat, TRUE);
  else if ((is_for_task (self) || chat->is_pausing)
           && ((chat->is_pausing && chat->paused_for < rk_time_now ()) || !is_mid_turn (self))
           && self->error == NULL)
    pass_turn (self, chat, FALSE);
}

static void
refresh_quota (Hook *self)
{
  const RkQuota *quota = &self->account->quota;
  RkTime age = rk_quota_find_full (quota, self->call->model, NEAR_THE_WALL) != NULL
                   ? READING_AGE_NEAR_THE_WALL
                   : READING_AGE;
  RkTime latest =
      MAX (MAX (self->account->look_ended_at, self->account->look_claimed_at), quota->reported_at);
  g_auto (RkQuota) recorded = { 0 };

  rk_quota_init (&recorded);
  if (self->call->agent->read_quota != NULL && self->call->transcript != NULL)
    self->call->agent->read_quota (self->call->transcript, &recorded);
  rk_quota_take_records (&self->account->quota, &recorded);

  /* In the background, for a later step. */
  if (recorded.windows->len == 0 && ABS (self->state->now - latest) > age
      && rk_quota_next_safe_reading (quota, self->state->now,
                                     rk_state_ceiling (self->state, self->account, NULL))
             == self->state->now)
    {
      rk_chat_leave_environment (self->engine, self->account);
      rk_dispatch_look (self->engine, self->account->name, &self->error);
    }
}

/* The hook at the turn's end may fail, and no transcript shows a mode that was chosen meanwhile. */
static void
note_pausing_mode (Hook *self)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (self->engine->store);
  g_autoptr (RkChat) chat = rk_store_load_chat (self->engine->store, self->call->session);

  rk_text_set (&chat->pausing_mode, self->call->mode);
  rk_store_save_chat (self->engine->store, chat);
  rk_store_commit (transaction, &self->error);
}

static void
take_step (Hook *self)
{
  int margin = rk_settings_get_number (&self->state->settings, RK_SETTING_PAUSE_MARGIN);
  g_autoptr (RkTransaction) transaction = NULL;
  g_autoptr (RkChat) chat = NULL;
  RkTime wall;

  /* A job of ours, running or watching, would take the pause for the end of its task. */
  if (margin == 0 || rk_state_is_running (self->state, self->call->session)
      || rk_state_find_resume (self->state, self->call->session) != NULL)
    return;
  refresh_quota (self);
  wall = rk_gear_find_wall (&self->account->quota, self->call->model, margin, self->state->now);
  if (wall == 0 || self->error != NULL)
    return;

  /* The first read spares most calls the lock, and the second is for tools that run together. */
  chat = rk_store_load_chat (self->engine->store, self->call->session);
  if (chat->is_pausing && self->call->mode != NULL
      && g_strcmp0 (chat->pausing_mode, self->call->mode) != 0)
    note_pausing_mode (self);
  if (chat->paused_for >= wall - RK_SAME_RESET && chat->paused_for > self->state->now)
    return;
  transaction = rk_store_begin (self->engine->store);
  rk_chat_free (chat);
  chat = rk_store_load_chat (self->engine->store, self->call->session);
  if (chat->paused_for == wall)
    return;
  chat->paused_for = wall;
  chat->is_pausing = TRUE;
  rk_text_set (&chat->pausing_mode, self->call->mode);
  rk_store_save_chat (self->engine->store, chat);
  if (!rk_store_commit (transaction, &self->error))
    return;
  self->outcome = "asked-to-pause";
  self->output = rk_hook_call_add_note (self->call, PAUSE_REQUEST);
}

static void
resume_later (Hook *self)
{
  g_autoptr (RkSession) session = read_session (self);
  g_autofree char *job = NULL;

  rk_chat_leave_environment (self->engine, self->account);
  if (session == NULL)
    rk_fail (&self->error, _ ("The session’s transcript is missing"));
  else
    job = rk_relay_pause (self->engine, session, self->call->mode, &self->error);
  if (job != NULL && rk_dispatch_sync (self->engine, &self->error))
    self->outcome = "paused";
}

static void
take_stop (Hook *self)
{
  g_autoptr (RkChat) chat = rk_store_load_chat (self->engine->store, self->call->session);

  if (chat->is_pausing && load (self))
    resume_later (self);
  if (is_for_task (self) && (chat->is_pausing || !self->call->has_background_work)
      && self->error == NULL)
    pass_turn (self, chat, FALSE);
}

static void
take_failure (Hook *self)
{
  rk_chat_leave_environment (self->engine, self->account);
  rk_dispatch_relay (self->engine, self->account->name, self->call->session);
  self->outcome = "looking-for-limit";
}

static gboolean
is_order (const RkHookCall *call)
{
  g_auto (RkOrder) order =
      rk_order_parse (call->prompt, call->agent->command_sigil, rk_time_now ());

  return order.verb != RK_ORDER_NONE;
}

static void
take_event (Hook *self)
{
  RkHookEvent event = self->call->event;

  self->gears = rk_store_load_gears (self->engine->store, &self->error);
  if (self->gears == NULL)
    return;
  self->gear = rk_gears_decide (self->gears, self->call->agent->name, self->call->session,
                                self->call->folder);

  /* These two go on with no gear, since a paused turn may have left its project with a cd. */
  if (event == RK_HOOK_PROMPT || (event == RK_HOOK_COMMAND && !is_order (self->call)))
    take_prompt (self);
  else if (event == RK_HOOK_STOP)
    take_stop (self);
  else if (event == RK_HOOK_STEP && is_on (self) && load (self))
    take_step (self);
  else if (event == RK_HOOK_FAILURE && is_on (self) && load (self))
    take_failure (self);
}

static void
take_order (Hook *self, const RkOrder *order)
{
  g_autofree char *reply = self->account != NULL ? rk_chat_obey (self->engine, self->account,
                                                                 self->call, order, &self->error)
                                                 : NULL;

  if (reply == NULL)
    reply = rk_chat_describe_failure (order, self->error);
  self->output = rk_hook_call_block (self->call, reply);
  self->outcome = "command";
  if (self->account != NULL)
    self->gears = rk_store_load_gears (self->engine->store, NULL);
  if (self->gears != NULL)
    self->gear = rk_gears_decide (self->gears, self->call->agent->name, self->call->session,
                                  self->call->folder);
}

char *
rk_hook_answer (const char *home, const char *account, const RkHookCall *call)
{
  g_auto (RkOrder) order =
      call->event == RK_HOOK_PROMPT
          ? rk_order_parse (call->prompt, call->agent->command_sigil, rk_time_now ())
          : (RkOrder){ 0 };
  Hook self = { .call = call, .account_name = account, .outcome = "passed" };

  /* The runner looks after its own run. */
  if (g_getenv (RK_RUN_VARIABLE) != NULL)
    return NULL;

  /* Only a command gets a reply, so no other call loads a language. */
  if (order.verb != RK_ORDER_NONE)
    rk_engine_start_translation (NULL);
  if (!rk_store_exists (home))
    rk_fail (&self.error, _ ("Rekindle’s data is gone. Run “rekindle install” again."));
  else if (call->input == NULL)
    rk_fail (&self.error, _ ("The hook was given no JSON object."));
  else if (call->event != RK_HOOK_OTHER)
    self.engine = rk_engine_open (home, &self.error);
  if (order.verb != RK_ORDER_NONE)
    rk_engine_start_translation (self.engine);

  if (order.verb != RK_ORDER_NONE
      && !(self.engine != NULL && load (&self) && is_our_prompt (&self)))
    take_order (&self, &order);
  else if (self.engine != NULL)
    take_event (&self);

  if (order.verb != RK_ORDER_UNINSTALL || self.error != NULL)
    rk_audit_add (home,
                  &(RkAuditEntry){ call->agent->name,
                                   call->event_name != NULL ? call->event_name : "", call->session,
                                   self.gear, self.error != NULL ? RK_AUDIT_FAILED : self.outcome,
                                   self.error != NULL ? self.error->message : NULL });

  g_clear_pointer (&self.gears, g_ptr_array_unref);
  g_clear_pointer (&self.state, rk_state_free);
  g_clear_pointer (&self.engine, rk_engine_close);
  g_clear_error (&self.error);
  return self.output;
}
