#include "engine/rk-push.h"

#include "agents/rk-json.h"
#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-interface.h"
#include "engine/rk-news.h"
#include "net/rk-http.h"
#include "platform/rk-lock.h"
#include "platform/rk-power.h"

#include <glib/gi18n.h>

#define LOCK_NAME "push"

/* Seconds between tries. A machine that has just woken may need a while to find the network. */
static const int waits[] = { 5, 45 };

#define MOST_TRIES ((int) G_N_ELEMENTS (waits) + 1)

typedef struct
{
  const char *event;
  const RkNews *news;
  const RkLogEntry *entry; /* NULL for a test */
  const RkJob *job;
} Message;

/* NULL for what is not worth a buzz in the pocket. */
static const char *
name_event (RkReason reason)
{
  RkJobState state = rk_reason_state (reason);

  if (reason == RK_REASON_MISSED)
    return "missed";
  if (state == RK_JOB_NEEDS_YOU || reason == RK_REASON_RUN_ASKS || reason == RK_REASON_RESERVE
      || reason == RK_REASON_UNSTOPPED)
    return "needs_you";
  if (reason == RK_REASON_BILLED)
    return "billed";
  if (reason == RK_REASON_WINDOW_FILLS || reason == RK_REASON_WEEK_FILLS)
    return "pace";
  return state >= RK_JOB_DONE && reason != RK_REASON_WENT_ON ? "finished" : NULL;
}

static const char *
get_url (const RkState *state)
{
  return rk_settings_get (&state->settings, RK_SETTING_PUSH_URL);
}

/* A header is ASCII, so ntfy takes other titles as RFC 2047 encodes them. */
static char *
compose_ntfy (const Message *message)
{
  const RkNews *news = message->news;
  g_autofree char *title = g_base64_encode ((const guchar *) news->title, strlen (news->title));

  return g_strdup_printf ("Content-Type: text/plain; charset=utf-8\n"
                          "X-Title: =?UTF-8?B?%s?=\n"
                          "X-Priority: %s\n\n%s",
                          title, news->is_urgent ? "high" : "default", news->body);
}

static char *
compose_webhook (const Message *message)
{
  const RkJob *job = message->job;
  g_autofree char *at =
      rk_time_to_rfc3339 (message->entry != NULL ? message->entry->at : rk_time_now ());
  const char *const members[][2] = {
    { "event", message->event },
    { "at", at },
    { "title", message->news->title },
    { "message", message->news->body },
    { "reason_code", message->entry != NULL ? rk_reason_code (message->entry->reason) : NULL },
    { "job", job != NULL ? job->id : NULL },
    { "kind", job != NULL ? rk_job_kind_names[job->kind] : NULL },
    { "state", job != NULL ? rk_job_state_names[job->state] : NULL },
    { "account", job != NULL ? job->account : NULL },
  };
  g_autoptr (JsonBuilder) json = json_builder_begin_object (json_builder_new ());
  g_autoptr (JsonNode) root = NULL;
  g_autofree char *text = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    if (members[i][1] != NULL)
      json_builder_add_string_value (json_builder_set_member_name (json, members[i][0]),
                                     members[i][1]);
    else
      json_builder_add_null_value (json_builder_set_member_name (json, members[i][0]));
  root = json_builder_get_root (json_builder_end_object (json));
  text = rk_json_to_text (root, FALSE);
  return g_strconcat ("Content-Type: application/json\n\n", text, NULL);
}

/* A scheduler's environment lacks the proxy of the user's shell, which the accounts remember. */
static gboolean
send_message (const RkState *state, const Message *message, GError **error)
{
  g_autofree char *content = rk_settings_is (&state->settings, RK_SETTING_PUSH_FORMAT, "ntfy")
                                 ? compose_ntfy (message)
                                 : compose_webhook (message);
  g_auto (GStrv) environment = g_get_environ ();

  for (guint i = 0; i < state->accounts->len; i++)
    environment = rk_environment_pick_proxy (
        environment, ((RkAccount *) state->accounts->pdata[i])->environment);
  return rk_http_post (get_url (state), content, environment, error);
}

/* The settings are read for each try, since push or its text may have been switched off. */
static gboolean
send_entry (RkEngine *engine, const RkLogEntry *entry, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (RkJob) job =
      entry->job != NULL ? rk_store_find_job (engine->store, entry->job, NULL) : NULL;
  g_autoptr (RkNews) news = NULL;

  if (state == NULL || *get_url (state) == '\0')
    return state != NULL;
  news = rk_news_new (entry, job, state->zone,
                      rk_settings_is (&state->settings, RK_SETTING_PUSH_TEXT, "yes"));
  return send_message (state, &(Message){ name_event (entry->reason), news, entry, job }, error);
}

static gboolean
save_next_try (RkEngine *engine, const RkLogEntry *entry, int next_try, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);

  rk_store_save_next_push (engine->store, entry, next_try);
  return rk_store_commit (transaction, error);
}

/* A try is counted before it is made, so that one which kills its worker is not made for ever. */
static gboolean
try_entry (RkEngine *engine, const RkLogEntry *entry, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (entry->next_push > MOST_TRIES)
    rk_fail (&failure, _ ("the server did not answer"));
  else if (save_next_try (engine, entry, entry->next_push + 1, error))
    send_entry (engine, entry, &failure);
  else
    return FALSE;

  if (failure == NULL || entry->next_push >= MOST_TRIES
      || g_error_matches (failure, RK_ERROR, RK_ERROR_INPUT))
    return rk_engine_log_outage (engine, RK_REASON_PUSH_FAILED, failure, error)
           && save_next_try (engine, entry, 0, error);
  g_usleep ((gulong) waits[MAX (entry->next_push, 1) - 1] * G_USEC_PER_SEC);
  return TRUE;
}

/* In order, so that no message about a job arrives after a later one. */
static gboolean
send_all (RkEngine *engine, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkAwake) awake = rk_awake_new ();

  for (;;)
    {
      g_autoptr (GPtrArray) entries = rk_store_load_unpushed_log (engine->store, error);

      if (entries == NULL || entries->len == 0)
        return entries != NULL;
      if (!try_entry (engine, entries->pdata[0], error))
        return FALSE;
    }
}

void
rk_push_queue (RkEngine *engine, const RkState *state, const GPtrArray *entries)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();

  for (guint i = 0; *get_url (state) != '\0' && i < entries->len; i++)
    {
      RkLogEntry *entry = entries->pdata[i];

      /* One whose notification is being tried again was queued the first time. */
      if (entry->unsent == 1 && name_event (entry->reason) != NULL)
        g_ptr_array_add (wanted, entry);
    }
  for (guint i = 0; i < wanted->len; i++)
    if (!rk_news_is_superseded (wanted, i))
      rk_store_save_next_push (engine->store, wanted->pdata[i], 1);
}

gboolean
rk_push_needs_worker (RkEngine *engine)
{
  g_autofree char *lock_path = rk_engine_get_lock_path (engine, LOCK_NAME);

  return rk_store_has_unpushed_log (engine->store) && !rk_lock_is_held (lock_path);
}

gboolean
rk_push_send (RkEngine *engine, GError **error)
{
  g_autofree char *lock_path = rk_engine_get_lock_path (engine, LOCK_NAME);
  g_autoptr (GError) failure = NULL;
  g_autoptr (RkLock) lock = rk_lock_take (lock_path, RK_LOCK_TRY, &failure);

  if (lock != NULL)
    return send_all (engine, error);
  return failure == NULL || rk_fail (error, "%s", failure->message);
}

gboolean
rk_push_test (RkEngine *engine, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  RkNews news = {
    (char *) "Rekindle",
    _ ("This is a test. Finished jobs, and those that need you, will be told here.")
  };
  g_autoptr (GError) failure = NULL;

  if (state == NULL)
    return FALSE;
  if (*get_url (state) == '\0')
    return rk_fail (
        error, "%s",
        rk_interface_pick (_ ("Push is off. Set it up with “rekindle push ntfy ADDRESS”."),
                           _ ("Give an address first, and apply it.")));
  if (!send_message (state, &(Message){ "test", &news }, &failure))
    return rk_fail (error, _ ("The test message was not delivered: %s"), failure->message);
  return rk_engine_log_outage (engine, RK_REASON_PUSH_FAILED, NULL, error);
}
