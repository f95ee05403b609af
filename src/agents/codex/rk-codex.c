#include "agents/codex/rk-codex.h"

#include "agents/codex/rk-codex-private.h"
#include "agents/rk-session-digest.h"
#include "agents/rk-transcripts.h"
#include "core/rk-rule.h"
#include "core/rk-text.h"

static const char *const dropped_variables[] = {
  /* These bill a key, or beat the folder's login and so move the work to another account. */
  "CODEX_API_KEY", "OPENAI_API_KEY", "CODEX_ACCESS_TOKEN",
  /* A gateway that was set up for a key must not get the subscription's token in its place. */
  "OPENAI_BASE_URL",
  /* These come from a session that Rekindle was called in. */
  RK_CODEX_THREAD_VARIABLE, "CODEX_SESSION_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED",
  NULL
};

static const char *const kept_variables[] = { "CODEX_CA_CERTIFICATE",
                                              "CODEX_REFRESH_TOKEN_URL_OVERRIDE",
                                              "CODEX_SQLITE_HOME", NULL };

static const char *const modes[] = { "read-only", "workspace-write", "danger-full-access", NULL };

static GStrv
clean_environment (GStrv environment, const RkAccount *account)
{
  return rk_environment_drop (environment, dropped_variables);
}

static const char *
get_service_url (char **environment)
{
  return "https://chatgpt.com/";
}

static GBytes *
digest_thread (const char *path, GBytes *grown, gpointer data)
{
  RkCodexClues clues = { 0 };
  g_autoptr (RkSession) session = rk_codex_read_rollout (path, &clues);

  return rk_session_to_digest (session, &clues, sizeof clues);
}

static RkSession *
read_thread (const RkAccount *account, GBytes *digest)
{
  RkCodexClues clues;
  RkSession *session = rk_session_from_digest (digest, &clues, sizeof clues);

  if (session == NULL)
    return NULL;
  rk_agent_adopt_session (account, session);
  session->is_archived = rk_codex_is_archived (account->folder, session->transcript);
  rk_codex_find_client (account->folder, &clues, session);
  return session;
}

static void
take_name (RkSession *session, GHashTable *names)
{
  const char *name = g_hash_table_lookup (names, session->id);

  if (name != NULL)
    rk_text_set (&session->title, name);
}

static GPtrArray *
list_sessions (const RkAccount *account, RkDigests *digests, const char *prefix, RkTime since)
{
  g_autoptr (GArray) rollouts = rk_codex_find_rollouts (account->folder, prefix, since);
  g_autoptr (GPtrArray) found = rk_digests_get (digests, rollouts, digest_thread, NULL);
  g_autoptr (GHashTable) names = rk_codex_load_names (account->folder, prefix);
  GPtrArray *sessions = g_ptr_array_new_with_free_func ((GDestroyNotify) rk_session_free);

  for (guint i = 0; i < found->len; i++)
    {
      RkSession *session = read_thread (account, found->pdata[i]);

      if (session == NULL)
        continue;
      take_name (session, names);
      g_ptr_array_add (sessions, session);
    }
  return sessions;
}

/* The file that it was last seen in may have been moved, compressed or succeeded by another. */
static RkSession *
read_session (const RkAccount *account, const char *id, const char *transcript)
{
  g_autoptr (GPtrArray) found = list_sessions (account, NULL, id, 0);

  return found->len > 0 ? g_ptr_array_steal_index (found, 0) : NULL;
}

static void
read_quota (const char *transcript, RkQuota *quota)
{
  rk_codex_read_last_quota (transcript, rk_time_now () - RK_WINDOW_LENGTH, TRUE, quota);
}

const RkAgent rk_codex_agent = {
  .name = "codex",
  .title = "Codex",
  .folder_variable = "CODEX_HOME",
  .home_folder = ".codex",
  .folder_marks = (const char *const[]){ "config.toml", "auth.json", "installation_id", NULL },
  .session_variable = RK_CODEX_THREAD_VARIABLE,
  .command_sigil = '$',
  .command_event = "UserPromptSubmit",
  .login_arguments = "login",
  .install_command = "npm install -g @openai/codex",
  .tested_version = "0.177.4",
  .records_first = TRUE,
  .modes = modes,
  .mode_setting = RK_SETTING_CODEX_PERMISSION_MODE,
  .kept_variables = kept_variables,

  .clean_environment = clean_environment,
  .get_service_url = get_service_url,
  .list_sessions = list_sessions,
  .read_session = read_session,
  .list_session_folders = rk_codex_list_session_folders,
  .list_events = rk_codex_list_events,
  .read_quota = read_quota,
  .trace = rk_codex_trace,
  .inspect = rk_codex_inspect,
  .run = rk_codex_run,
  .hand_over = rk_codex_hand_over,
  .take_back = rk_codex_take_back,
  .compose_interrupt = rk_codex_compose_interrupt,
  .get_interactive_command = rk_codex_get_interactive_command,
  .stand_in = rk_codex_stand_in,
  .gate = rk_codex_gate,
  .setup = &rk_codex_setup,
};
