#include "engine/rk-gears.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "core/rk-format.h"
#include "engine/rk-accounts.h"
#include "engine/rk-alarm.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-host.h"
#include "engine/rk-look.h"
#include "engine/rk-relay.h"
#include "platform/rk-path.h"

#include <glib/gi18n.h>

static char *
name_network_note (const char *agent)
{
  return g_strconcat ("network-", agent, NULL);
}

static gboolean
check_network (RkEngine *engine, const RkState *state, const RkAccount *account, GError **error)
{
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (RkProgram) program = rk_program_find (account, &state->settings, environment);
  gboolean has_answered = program != NULL && rk_look_reach (program, &state->settings);
  g_autofree char *key = name_network_note (account->agent);
  /* The sign says how it went. */
  g_autofree char *note =
      g_strdup_printf ("%" G_GINT64_FORMAT, has_answered ? state->now : -state->now);
  g_autoptr (RkTransaction) transaction = NULL;

  if (program == NULL)
    return rk_fail (error, _ ("The gear stays as it was, because the %s program cannot be found."),
                    account->agent);
  transaction = rk_store_begin (engine->store);
  rk_store_save_note (engine->store, key, note);
  return rk_store_commit (transaction, error)
         && (has_answered
             || rk_fail (error,
                         _ ("The gear stays as it was, because the service of %s did not answer in "
                            "five tries. Check the network and the proxy."),
                         program->agent->title));
}

/* Of the resumes that wait within a gear which has just been switched off or lifted. */
static void
drop_relays (RkEngine *engine, const RkState *state, const RkGear *gear)
{
  for (guint i = 0; i < state->jobs->len; i++)
    {
      RkJob *job = state->jobs->pdata[i];
      const RkGear *deciding =
          rk_gears_decide (state->gears, gear->agent, job->session, job->folder);
      g_autoptr (RkChat) chat = NULL;

      if (job->origin < RK_ORIGIN_LIMIT || job->state == RK_JOB_RUNNING || job->sent_text != NULL
          || (deciding != NULL && deciding->value == RK_GEAR_ON)
          || !g_str_equal (rk_state_find_account (state, job->account)->agent, gear->agent)
          || !rk_gear_is_about (gear, job->session, job->folder))
        continue;
      rk_engine_give_reason (engine, job, RK_REASON_CANCELLED, NULL, 0);
      rk_store_save_job (engine->store, job);

      /* Switching it on again brings the resume back. */
      chat = rk_store_load_chat (engine->store, job->session);
      chat->relayed_for = 0;
      rk_store_save_chat (engine->store, chat);
    }
}

/* The next sweep reaches far back, so the wide gears count as new, lest they wake what is old. */
static void
sweep_afresh (RkEngine *engine, const RkState *state)
{
  for (guint i = 0; i < state->gears->len; i++)
    {
      RkGear *gear = state->gears->pdata[i];

      if (gear->scope < RK_SCOPE_PROJECT)
        continue;
      gear->since = state->now;
      rk_store_save_gear (engine->store, gear);
    }
  rk_store_save_sweep (engine->store, 0);
}

static gboolean
save (RkEngine *engine, const RkGear *gear, GError **error)
{
  G_GNUC_UNUSED g_autoptr (RkLock) cover =
      gear->value == RK_GEAR_ON ? rk_alarm_cover (engine, 0) : NULL;
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = NULL;

  if (gear->value == RK_GEAR_INHERIT)
    rk_store_remove_gear (engine->store, gear);
  else
    rk_store_save_gear (engine->store, gear);

  state = rk_engine_load (engine, error);
  /* Lifting an off may switch a wider gear on, too. */
  if (state != NULL && gear->value != RK_GEAR_OFF)
    sweep_afresh (engine, state);

  if (state != NULL && gear->value != RK_GEAR_ON)
    drop_relays (engine, state, gear);
  return state != NULL && rk_store_commit (transaction, error);
}

static gboolean
is_mid_task (const RkAccount *account, const char *id, RkTime now)
{
  g_autoptr (RkSession) session = rk_agent_of (account)->read_session (account, id, NULL);

  return session != NULL
         && (rk_session_is_stopped (session)
             || (!session->is_finished && rk_session_is_working (session, now)));
}

/* The repository that @folder is in, or else the folder itself. */
static char *
find_project (const char *folder)
{
  g_autofree char *resolved = rk_path_resolve (folder);
  g_autofree char *ancestor = g_strdup (resolved);

  /* A repository of dotfiles would make a project of the whole home. */
  while (!rk_path_is_same (ancestor, g_get_home_dir ()))
    {
      g_autofree char *mark = g_build_filename (ancestor, ".git", NULL);
      g_autofree char *child = ancestor;

      ancestor = g_path_get_dirname (child);
      if (g_file_test (mark, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&child);
      if (g_str_equal (ancestor, child))
        break;
    }
  return g_steal_pointer (&resolved);
}

gboolean
rk_gears_set (RkEngine *engine, const RkPlace *place, RkScope scope, RkGearValue value,
              GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkAccount *account =
      state != NULL ? rk_accounts_choose (state, &(RkChoice){ .account = place->account }, error)
                    : NULL;
  g_autoptr (RkGear) gear = g_new0 (RkGear, 1);

  if (account == NULL || (value == RK_GEAR_ON && !check_network (engine, state, account, error)))
    return FALSE;
  if (scope != RK_SCOPE_ALL && (scope == RK_SCOPE_PROJECT ? place->folder : place->session) == NULL)
    return rk_reject (error, _ ("That gear needs a session or a folder."));

  *gear = (RkGear){ g_strdup (account->agent), scope, NULL, value, state->now };
  gear->subject = scope == RK_SCOPE_PROJECT
                      ? find_project (place->folder)
                      : g_strdup (scope == RK_SCOPE_ALL ? "" : place->session);
  gear->has_begun = scope == RK_SCOPE_TASK && is_mid_task (account, place->session, state->now);
  return (value != RK_GEAR_ON || rk_alarm_choose_scheduler (engine, error))
         && save (engine, gear, error) && rk_relay_sweep (engine, error)
         && rk_dispatch_sync (engine, error);
}

gboolean
rk_gears_remove (RkEngine *engine, const RkGear *gear, GError **error)
{
  return save (engine, &(RkGear){ gear->agent, gear->scope, gear->subject, RK_GEAR_INHERIT }, error)
         && rk_dispatch_sync (engine, error);
}

gboolean
rk_gears_lack_host (RkEngine *engine)
{
  return rk_alarm_get_scheduler (engine) == NULL && !rk_host_is_alive (engine);
}

RkGearCard
rk_gears_read_card (RkEngine *engine, const RkState *state, const RkPlace *place)
{
  const char *agent = rk_state_find_account (state, place->account)->agent;
  g_autofree char *folder = place->folder != NULL ? rk_path_resolve (place->folder) : NULL;
  const RkGear *deciding = rk_gears_decide (state->gears, agent, place->session, folder);
  g_autofree char *key = name_network_note (agent);
  g_autofree char *note = rk_store_get_note (engine->store, key);
  RkTime checked_at = note != NULL ? g_ascii_strtoll (note, NULL, 10) : 0;
  RkGearCard card = { .is_on = deciding != NULL && deciding->value == RK_GEAR_ON,
                      .deciding = deciding != NULL ? deciding->scope : RK_N_SCOPES,
                      .counts = rk_audit_count (engine->home, agent),
                      .network_checked_at = ABS (checked_at),
                      .network_answered = checked_at > 0 };

  for (RkScope scope = 0; scope < RK_N_SCOPES; scope++)
    {
      const RkGear *gear = rk_gears_find (state->gears, agent, scope, place->session, folder);

      card.values[scope] = gear != NULL ? gear->value : RK_GEAR_INHERIT;
      if (scope == RK_SCOPE_PROJECT && folder != NULL)
        card.project = gear != NULL ? g_strdup (gear->subject) : find_project (folder);
    }
  return card;
}

char *
rk_gear_card_summarize (const RkGearCard *card)
{
  g_autofree char *project = rk_format_folder (card->project);

  switch (card->deciding)
    {
    case RK_SCOPE_TASK:
      return g_strdup (card->is_on ? _ ("Automatic resume is on for one task.")
                                   : _ ("Automatic resume is off for one task."));
    case RK_SCOPE_SESSION:
      return g_strdup (card->is_on ? _ ("Automatic resume is on for this session.")
                                   : _ ("Automatic resume is off for this session."));
    case RK_SCOPE_PROJECT:
      return g_strdup_printf (card->is_on ? _ ("Automatic resume is on for %s.")
                                          : _ ("Automatic resume is off for %s."),
                              project);
    default:
      return g_strdup (card->is_on ? _ ("Automatic resume is on for all projects.")
                                   : _ ("Automatic resume is off."));
    }
}

static void
append_quota (GString *text, const RkState *state, const RkQuota *quota)
{
  for (guint i = 0; i < quota->windows->len; i++)
    {
      const RkWindow *window = &g_array_index (quota->windows, RkWindow, i);
      g_autofree char *reset = rk_format_window_reset (state, window);
      g_autofree char *age =
          rk_time_format_distance (MIN (window->seen_at, state->now), state->now);

      g_string_append_c (text, '\n');
      /* Translators: a window's name, how full it is, its reset, and a time such as "5 min ago". */
      g_string_append_printf (text, _ ("%1$s: %2$d%% used, %3$s (seen %4$s)"),
                              rk_format_window_name (window), rk_format_window_percent (window),
                              reset, age);
    }
  if (quota->windows->len == 0)
    g_string_append_printf (text, "\n%s", _ ("Quota has not been read yet."));
}

char *
rk_gear_card_describe (const RkGearCard *card, const RkState *state, const RkPlace *place)
{
  g_autofree char *summary = rk_gear_card_summarize (card);
  g_autofree char *checked = rk_time_format_distance (card->network_checked_at, state->now);
  GString *text = g_string_new (summary);

  for (RkScope scope = place->session != NULL ? 0 : RK_SCOPE_PROJECT, first = scope;
       scope < RK_N_SCOPES; scope++)
    {
      g_string_append (text, scope == first ? "\n" : " · ");
      /* Translators: a gear and its setting, as in "Project: on". */
      g_string_append_printf (text, C_ ("gear", "%1$s: %2$s"), rk_scope_label (scope),
                              rk_gear_value_label (card->values[scope]));
    }
  g_string_append_c (text, '\n');
  g_string_append_printf (text, _ ("Hook calls: %1$d · Relays: %2$d · Failures: %3$d"),
                          card->counts.calls, card->counts.relays, card->counts.failures);
  g_string_append_c (text, '\n');
  if (card->network_checked_at == 0)
    g_string_append (text, _ ("Network: not checked yet"));
  else
    g_string_append_printf (text,
                            card->network_answered ? _ ("Network: answered %s")
                                                   : _ ("Network: did not answer %s"),
                            checked);
  append_quota (text, state, &rk_state_find_account (state, place->account)->quota);
  return g_string_free (text, FALSE);
}

void
rk_gear_card_clear (RkGearCard *card)
{
  g_clear_pointer (&card->project, g_free);
}
