#include "store/rk-store.h"

#include "core/rk-error.h"
#include "core/rk-history.h"
#include "core/rk-text.h"
#include "store/rk-schema.h"
#include "store/rk-store-private.h"

#include <glib/gi18n.h>

#define FILE_NAME "rekindle.db"
#define PAUSE_NOTE "paused-until"
#define SWEEP_NOTE "swept-at"
#define SKIP_NOTE "skipped-days"

static gint64
get_number_note (RkStore *store, const char *key)
{
  return rk_db_get_number (store->db, "SELECT value FROM notes WHERE key = ?", "s", key);
}

static void
load_skipped_days (RkStore *store, RkState *state)
{
  g_autofree char *note = rk_store_get_note (store, SKIP_NOTE);
  g_auto (GStrv) days = g_strsplit (note != NULL ? note : "", " ", -1);

  for (char **text = days; *text != NULL; text++)
    {
      guint32 day = (guint32) g_ascii_strtoull (*text, NULL, 10);

      if (g_date_valid_julian (day))
        g_array_append_val (state->skipped_days, day);
    }
}

static void
load_windows (RkStore *store, RkState *state)
{
  g_autoptr (GPtrArray) rows = rk_db_select (store->db, &rk_windows_table, "", "");

  for (guint i = 0; i < rows->len; i++)
    {
      RkWindowRow *row = rows->pdata[i];
      RkAccount *account = rk_state_find_account (state, row->account);

      if (account != NULL)
        g_array_append_val (account->quota.windows, row->window);
    }
}

static void
load_settings (RkStore *store, RkSettings *settings)
{
  g_autoptr (GPtrArray) rows = rk_db_select (store->db, &rk_settings_table, "", "");

  for (guint i = 0; i < rows->len; i++)
    {
      RkPairRow *row = rows->pdata[i];
      RkSetting setting;

      if (rk_setting_find (row->key, &setting, NULL))
        settings->values[setting] = g_steal_pointer (&row->value);
    }
}

static void
save_pair (RkStore *store, const RkTable *table, const char *key, const char *value)
{
  g_autofree char *removal = g_strdup_printf ("DELETE FROM %s WHERE key = ?", table->name);

  if (value == NULL)
    rk_db_execute (store->db, removal, "s", key);
  else
    rk_db_save (store->db, table, &(RkPairRow){ (char *) key, (char *) value });
}

static void
touch_stamp (RkStore *store)
{
  g_file_set_contents_full (store->stamp, "\n", 1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

gboolean
rk_store_exists (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, FILE_NAME, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

RkStore *
rk_store_open (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, FILE_NAME, NULL);
  RkStore *store;
  RkDb *db;

  db = rk_db_open (path, rk_migrations, error);
  if (db == NULL)
    return NULL;

  store = g_new0 (RkStore, 1);
  store->db = db;
  store->stamp = g_build_filename (folder, "changed", NULL);
  return store;
}

void
rk_store_close (RkStore *store)
{
  rk_db_close (store->db);
  g_free (store->stamp);
  g_free (store);
}

const char *
rk_store_get_stamp (RkStore *store)
{
  return store->stamp;
}

void
rk_store_stamp_early (RkStore *store)
{
  store->stamps_early = TRUE;
}

RkTransaction *
rk_store_begin (RkStore *store)
{
  rk_db_begin (store->db);
  return store;
}

gboolean
rk_store_commit (RkTransaction *transaction, GError **error)
{
  gboolean changed;

  if (transaction->stamps_early)
    touch_stamp (transaction);
  transaction->stamps_early = FALSE;
  if (!rk_db_commit (transaction->db, &changed, error))
    return FALSE;
  if (changed)
    touch_stamp (transaction);
  return TRUE;
}

void
rk_store_rollback (RkTransaction *transaction)
{
  rk_db_rollback (transaction->db);
  rk_db_check (transaction->db, NULL);
}

RkState *
rk_store_load_state (RkStore *store, GError **error)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autoptr (RkState) state = rk_state_new (rk_time_now (), zone);
  gboolean stands_alone = !rk_db_in_transaction (store->db);

  if (stands_alone)
    rk_db_begin_reading (store->db);
  g_ptr_array_extend_and_steal (state->accounts,
                                rk_db_select (store->db, &rk_accounts_table, "ORDER BY rowid", ""));
  g_ptr_array_extend_and_steal (state->rules,
                                rk_db_select (store->db, &rk_rules_table, "ORDER BY id", ""));
  g_ptr_array_extend_and_steal (
      state->jobs,
      rk_db_select (store->db, &rk_jobs_table, "WHERE finished_at = 0 ORDER BY position", ""));
  load_windows (store, state);
  load_settings (store, &state->settings);
  load_skipped_days (store, state);
  g_ptr_array_extend_and_steal (state->gears, rk_db_select (store->db, &rk_gears_table, "", ""));
  state->swept_at = get_number_note (store, SWEEP_NOTE);
  state->paused_until = get_number_note (store, PAUSE_NOTE);

  if (stands_alone ? !rk_db_commit (store->db, NULL, error) : !rk_db_check (store->db, error))
    return NULL;
  return g_steal_pointer (&state);
}

/* One that only repeats the last tells nothing new, unless that is some minutes old. */
static void
keep_reading (RkStore *store, const RkWindowRow *row, const GPtrArray *stored)
{
  const RkWindow *window = &row->window;

  for (guint i = 0; i < stored->len; i++)
    {
      const RkWindow *last = &((RkWindowRow *) stored->pdata[i])->window;

      if (last->kind == window->kind && g_str_equal (last->model, window->model)
          && (int) last->used == (int) window->used && last->resets_at == window->resets_at
          && last->seen_at / RK_HISTORY_SLOT == window->seen_at / RK_HISTORY_SLOT)
        return;
    }
  rk_db_save (store->db, &rk_readings_table, row);
  rk_db_execute (store->db, "DELETE FROM readings WHERE account = ? AND seen_at < ?", "si",
                 row->account, rk_time_now () - RK_HISTORY_LENGTH - RK_WEEK);
}

GArray *
rk_store_load_readings (RkStore *store, const char *account, RkTime since)
{
  g_autoptr (GPtrArray) rows =
      rk_db_select (store->db, &rk_readings_table,
                    "WHERE account = ? AND seen_at >= ? ORDER BY seen_at", "si", account, since);
  GArray *readings = g_array_sized_new (FALSE, FALSE, sizeof (RkWindow), rows->len);

  for (guint i = 0; i < rows->len; i++)
    g_array_append_val (readings, ((RkWindowRow *) rows->pdata[i])->window);
  return readings;
}

gboolean
rk_store_find_reading (RkStore *store, const char *account, const RkWindow *window, RkTime from,
                       RkTime to, RkWindow *found)
{
  g_autoptr (GPtrArray) rows = rk_db_select (
      store->db, &rk_readings_table,
      "WHERE account = ? AND seen_at BETWEEN ? AND ? AND kind = ? AND model = ? "
      "AND abs(resets_at - ?) <= ? ORDER BY abs(seen_at - ?) LIMIT 1",
      "siissiii", account, MIN (from, to), MAX (from, to), rk_limit_names[window->kind],
      window->model, window->resets_at, RK_SAME_RESET, from);

  if (rows->len > 0)
    *found = ((RkWindowRow *) rows->pdata[0])->window;
  return rows->len > 0;
}

void
rk_store_save_account (RkStore *store, const RkAccount *account)
{
  g_autoptr (GPtrArray) stored =
      rk_db_select (store->db, &rk_windows_table, "WHERE account = ?", "s", account->name);

  rk_db_save (store->db, &rk_accounts_table, account);
  for (guint i = 0; i < account->quota.windows->len; i++)
    {
      RkWindowRow row = { account->name, g_array_index (account->quota.windows, RkWindow, i) };

      rk_db_save (store->db, &rk_windows_table, &row);
      keep_reading (store, &row, stored);
    }

  for (guint i = 0; i < stored->len; i++)
    {
      const RkWindow *window = &((RkWindowRow *) stored->pdata[i])->window;
      const RkWindow *kept = rk_quota_find (&account->quota, window->kind, window->model);

      if (kept == NULL || !g_str_equal (kept->model, window->model))
        rk_db_execute (store->db,
                       "DELETE FROM windows WHERE account = ? AND kind = ? AND model = ?", "sss",
                       account->name, rk_limit_names[window->kind], window->model);
    }
}

void
rk_store_remove_account (RkStore *store, const char *name)
{
  rk_db_execute (store->db, "DELETE FROM accounts WHERE name = ?", "s", name);
}

void
rk_store_save_rule (RkStore *store, RkRule *rule)
{
  if (rule->id == 0)
    rule->id = (int) rk_db_get_number (store->db, "SELECT max(id) FROM rules", "") + 1;
  rk_db_save (store->db, &rk_rules_table, rule);
}

void
rk_store_remove_rule (RkStore *store, int id)
{
  rk_db_execute (store->db, "DELETE FROM rules WHERE id = ?", "i", (gint64) id);
}

void
rk_store_save_job (RkStore *store, RkJob *job)
{
  if (job->position == 0)
    {
      job->position = (int) rk_db_get_number (
                          store->db, "SELECT max(position) FROM jobs WHERE finished_at = 0", "")
                      + 1;
      /* A new job must not overwrite an old one that drew the same id. */
      while (rk_db_get_number (store->db,
                               "SELECT count(*) FROM jobs WHERE id = ? AND created_at <> ?", "si",
                               job->id, job->created_at)
             > 0)
        rk_text_take (&job->id, rk_job_new_id ());
    }
  rk_db_save (store->db, &rk_jobs_table, job);
}

RkJob *
rk_store_find_job (RkStore *store, const char *prefix, GError **error)
{
  g_autofree char *plain = rk_text_normalize (prefix);
  g_autoptr (GPtrArray) jobs = rk_db_check_rows (
      store->db,
      rk_db_select (store->db, &rk_jobs_table,
                    "WHERE id >= ?1 AND id < ?1 || '~' AND ?1 <> '' LIMIT 2", "s", plain),
      error);

  if (jobs == NULL)
    return NULL;
  if (jobs->len == 1)
    return g_ptr_array_steal_index (jobs, 0);

  if (jobs->len == 0)
    rk_reject (error, _ ("No job has the id “%s”. “rekindle list --all” shows them."), prefix);
  else
    rk_reject (error, _ ("More than one job has an id that starts with “%s”. Give more of it."),
               prefix);
  return NULL;
}

GPtrArray *
rk_store_load_running (RkStore *store, GError **error)
{
  return rk_db_check_rows (
      store->db,
      rk_db_select (store->db, &rk_jobs_table, "WHERE finished_at = 0 AND state = 'running'", ""),
      error);
}

GPtrArray *
rk_store_load_history (RkStore *store, int limit, GError **error)
{
  return rk_db_check_rows (
      store->db,
      rk_db_select (store->db, &rk_jobs_table,
                    "WHERE finished_at > 0 ORDER BY finished_at DESC, position DESC LIMIT ?", "i",
                    (gint64) limit),
      error);
}

RkReason
rk_store_get_stop (RkStore *store, const char *job_id)
{
  g_autofree char *code =
      rk_db_get_text (store->db, "SELECT stop FROM jobs WHERE id = ?", "s", job_id);

  /* A store that cannot be read just now is no reason to end a run. */
  if (!rk_db_check (store->db, NULL))
    return RK_REASON_NONE;
  return code != NULL ? rk_reason_from_code (code) : RK_REASON_CANCELLED;
}

RkJob *
rk_store_find_last_run (RkStore *store, const char *session)
{
  g_autoptr (GPtrArray) jobs =
      rk_db_select (store->db, &rk_jobs_table,
                    "WHERE finished_at > 0 AND session = ? AND (kind = 'resume' OR started_at > 0) "
                    "ORDER BY finished_at DESC LIMIT 1",
                    "s", session);

  return jobs->len > 0 ? g_ptr_array_steal_index (jobs, 0) : NULL;
}

GPtrArray *
rk_store_load_gears (RkStore *store, GError **error)
{
  return rk_db_check_rows (store->db, rk_db_select (store->db, &rk_gears_table, "", ""), error);
}

void
rk_store_save_gear (RkStore *store, const RkGear *gear)
{
  rk_db_save (store->db, &rk_gears_table, gear);
}

void
rk_store_remove_gear (RkStore *store, const RkGear *gear)
{
  rk_db_execute (store->db, "DELETE FROM gears WHERE agent = ? AND scope = ? AND subject = ?",
                 "sss", gear->agent, rk_scope_names[gear->scope], gear->subject);
}

void
rk_store_save_sweep (RkStore *store, RkTime at)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, at);

  rk_store_save_note (store, SWEEP_NOTE, text);
}

RkChat *
rk_store_load_chat (RkStore *store, const char *session)
{
  g_autoptr (GPtrArray) chats =
      rk_db_select (store->db, &rk_chats_table, "WHERE session = ?", "s", session);

  return chats->len > 0 ? g_ptr_array_steal_index (chats, 0)
                        : g_memdup2 (&(RkChat){ g_strdup (session) }, sizeof (RkChat));
}

void
rk_store_save_chat (RkStore *store, const RkChat *chat)
{
  rk_db_save (store->db, &rk_chats_table, chat);
}

void
rk_store_forget_chats (RkStore *store, RkTime time)
{
  rk_db_execute (store->db,
                 "DELETE FROM chats WHERE max(relayed_for, paused_for, wait_ended_at) < ?", "i",
                 time);
  rk_db_execute (
      store->db,
      "DELETE FROM gears WHERE scope IN ('task', 'session') AND value = 'on' AND since < ?", "i",
      time);
}

void
rk_store_forget_agent (RkStore *store, const char *agent)
{
#define ITS_JOBS                                                                                   \
  "FROM jobs WHERE finished_at > 0 AND account IN (SELECT name FROM accounts WHERE agent = ?)"
  rk_db_execute (store->db, "DELETE FROM log WHERE job IN (SELECT id " ITS_JOBS ")", "s", agent);
  rk_db_execute (store->db, "DELETE " ITS_JOBS, "s", agent);
  rk_db_execute (store->db, "DELETE FROM gears WHERE agent = ?", "s", agent);
}

char *
rk_store_get_setting (RkStore *store, RkSetting setting)
{
  return rk_db_get_text (store->db, "SELECT value FROM settings WHERE key = ?", "s",
                         rk_setting_key (setting));
}

void
rk_store_save_setting (RkStore *store, RkSetting setting, const char *value)
{
  save_pair (store, &rk_settings_table, rk_setting_key (setting), value);
}

void
rk_store_save_breaks (RkStore *store, const RkState *state)
{
  g_autofree char *pause = g_strdup_printf ("%" G_GINT64_FORMAT, state->paused_until);
  g_autoptr (GString) days = g_string_new (NULL);
  /* No ping is caught up with after more than a week. */
  GDate oldest = rk_time_to_date (state->now - RK_WEEK, state->zone);

  for (guint i = 0; i < state->skipped_days->len; i++)
    if (g_array_index (state->skipped_days, guint32, i) >= g_date_get_julian (&oldest))
      g_string_append_printf (days, "%u ", g_array_index (state->skipped_days, guint32, i));
  rk_store_save_note (store, PAUSE_NOTE, pause);
  rk_store_save_note (store, SKIP_NOTE, days->str);
}

char *
rk_store_get_note (RkStore *store, const char *key)
{
  return rk_db_get_text (store->db, "SELECT value FROM notes WHERE key = ?", "s", key);
}

void
rk_store_save_note (RkStore *store, const char *key, const char *value)
{
  save_pair (store, &rk_notes_table, key, value);
}
