#include "store/rk-schema.h"

#include "store/rk-store-log.h"

/* clang-format off */

#define COLUMN(Row, field, type) { #field, RK_COLUMN_##type, G_STRUCT_OFFSET (Row, field), NULL }
#define ENUM(Row, field, names) { #field, RK_COLUMN_NAME, G_STRUCT_OFFSET (Row, field), names }
#define INNER(Row, path, field, type, names) \
  { #field, RK_COLUMN_##type, G_STRUCT_OFFSET (Row, path), names }
#define TABLE(name, columns, new_row, free_row) \
  { name, columns, G_N_ELEMENTS (columns), new_row, (GDestroyNotify) (free_row) }

/* A released entry never changes: a new layout is a new entry. Times are Unix seconds, 0 if none. */
const char *const rk_migrations[] = {
  "CREATE TABLE accounts ("
  "  name TEXT PRIMARY KEY NOT NULL, agent TEXT NOT NULL, folder TEXT NOT NULL, is_home INTEGER,"
  "  environment TEXT, program TEXT, version TEXT, subscription TEXT,"
  "  credits TEXT, read_at INTEGER, reported_at INTEGER,"
  "  look TEXT, look_claimed_at INTEGER, look_began_at INTEGER, look_ended_at INTEGER,"
  "  problem TEXT, problem_detail TEXT, trouble_since INTEGER);"

  "CREATE TABLE windows ("
  "  account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,"
  "  kind TEXT, model TEXT, used REAL, resets_at INTEGER, seen_at INTEGER, source TEXT,"
  "  full_since INTEGER, PRIMARY KEY (account, kind, model)) WITHOUT ROWID;"

  "CREATE TABLE rules ("
  "  id INTEGER PRIMARY KEY, account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,"
  "  days INTEGER CHECK (days BETWEEN 1 AND 127), minute INTEGER CHECK (minute BETWEEN 0 AND 1439),"
  "  handled_until INTEGER);"

  "CREATE TABLE jobs ("
  "  id TEXT PRIMARY KEY NOT NULL, kind TEXT, origin TEXT,"
  "  account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,"
  "  position INTEGER, created_at INTEGER, finished_at INTEGER,"
  "  not_before INTEGER, named_mode TEXT, fallback_model TEXT, stop_at_model_limit INTEGER,"
  "  allow_paid INTEGER, watch INTEGER, legs INTEGER,"
  "  session TEXT, transcript TEXT, title TEXT, folder TEXT, model TEXT, effort TEXT,"
  "  session_mode TEXT, route TEXT, obstacle TEXT, obstacle_until INTEGER,"
  "  state TEXT, reason TEXT, detail TEXT, told TEXT, told_at INTEGER,"
  "  legs_used INTEGER, retries INTEGER, delivered INTEGER, mark INTEGER,"
  "  setback TEXT, setback_detail TEXT, setback_since INTEGER, retry_at INTEGER,"
  "  run TEXT, started_at INTEGER, attached INTEGER, stop TEXT, sent_offset INTEGER,"
  "  activity TEXT, denied TEXT, window_ends_at INTEGER, quota_used REAL, base_commit TEXT,"
  "  sent_at INTEGER, files TEXT, commits TEXT, text TEXT, sent_text TEXT, reply TEXT);"
  "CREATE INDEX jobs_by_end ON jobs (finished_at, position);"

  "CREATE TABLE gears ("
  "  agent TEXT, scope TEXT, subject TEXT, value TEXT, since INTEGER, has_begun INTEGER,"
  "  PRIMARY KEY (agent, scope, subject)) WITHOUT ROWID;"
  "CREATE TABLE chats ("
  "  session TEXT PRIMARY KEY, relayed_for INTEGER, paused_for INTEGER, wait_ended_at INTEGER,"
  "  is_pausing INTEGER) WITHOUT ROWID;"

  "CREATE TABLE log ("
  "  number INTEGER PRIMARY KEY,"
  "  at INTEGER, job TEXT, reason TEXT, detail TEXT, until INTEGER, unsent INTEGER);"
  "CREATE INDEX unsent_log ON log (unsent) WHERE unsent;"

  "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;"
  "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;",

  "CREATE TABLE readings ("
  "  account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,"
  "  kind TEXT, model TEXT, used REAL, resets_at INTEGER, seen_at INTEGER, source TEXT,"
  "  full_since INTEGER, PRIMARY KEY (account, seen_at, kind, model)) WITHOUT ROWID;"

  "ALTER TABLE jobs ADD COLUMN until INTEGER DEFAULT 0;"
  "ALTER TABLE jobs ADD COLUMN hold TEXT DEFAULT 'auto';"
  "ALTER TABLE jobs ADD COLUMN uses_reserve INTEGER DEFAULT 0;"
  "ALTER TABLE jobs ADD COLUMN asked_leg INTEGER DEFAULT 0;"
  "ALTER TABLE jobs ADD COLUMN context_tokens INTEGER DEFAULT 0;",

  "ALTER TABLE chats ADD COLUMN pausing_mode TEXT;",

  "ALTER TABLE log ADD COLUMN next_push INTEGER DEFAULT 0;"
  "CREATE INDEX unpushed_log ON log (number) WHERE next_push;",

  NULL,
};

static const RkColumn account_columns[] = {
  COLUMN (RkAccount, name, TEXT),
  COLUMN (RkAccount, agent, TEXT),
  COLUMN (RkAccount, folder, TEXT),
  COLUMN (RkAccount, is_home, INT),
  COLUMN (RkAccount, environment, STRV),
  COLUMN (RkAccount, program, TEXT),
  COLUMN (RkAccount, version, TEXT),
  COLUMN (RkAccount, subscription, TEXT),
  INNER (RkAccount, quota.credits, credits, NAME, rk_credits_names),
  INNER (RkAccount, quota.read_at, read_at, INT64, NULL),
  INNER (RkAccount, quota.reported_at, reported_at, INT64, NULL),
  ENUM (RkAccount, look, rk_look_names),
  COLUMN (RkAccount, look_claimed_at, INT64),
  COLUMN (RkAccount, look_began_at, INT64),
  COLUMN (RkAccount, look_ended_at, INT64),
  COLUMN (RkAccount, problem, REASON),
  COLUMN (RkAccount, problem_detail, TEXT),
  COLUMN (RkAccount, trouble_since, INT64),
};

static const RkColumn window_columns[] = {
  COLUMN (RkWindowRow, account, TEXT),
  INNER (RkWindowRow, window.kind, kind, NAME, rk_limit_names),
  INNER (RkWindowRow, window.model, model, CHARS, NULL),
  INNER (RkWindowRow, window.used, used, DOUBLE, NULL),
  INNER (RkWindowRow, window.resets_at, resets_at, INT64, NULL),
  INNER (RkWindowRow, window.seen_at, seen_at, INT64, NULL),
  INNER (RkWindowRow, window.source, source, NAME, rk_source_names),
  INNER (RkWindowRow, window.full_since, full_since, INT64, NULL),
};

static const RkColumn rule_columns[] = {
  COLUMN (RkRule, id, INT),
  COLUMN (RkRule, account, TEXT),
  COLUMN (RkRule, days, INT),
  COLUMN (RkRule, minute, INT),
  COLUMN (RkRule, handled_until, INT64),
};

static const RkColumn job_columns[] = {
  COLUMN (RkJob, id, TEXT),
  ENUM (RkJob, kind, rk_job_kind_names),
  ENUM (RkJob, origin, rk_origin_names),
  COLUMN (RkJob, account, TEXT),
  COLUMN (RkJob, position, INT),
  COLUMN (RkJob, created_at, INT64),
  COLUMN (RkJob, text, TEXT),
  COLUMN (RkJob, not_before, INT64),
  COLUMN (RkJob, named_mode, TEXT),
  COLUMN (RkJob, fallback_model, TEXT),
  COLUMN (RkJob, stop_at_model_limit, INT),
  COLUMN (RkJob, allow_paid, INT),
  COLUMN (RkJob, watch, INT),
  COLUMN (RkJob, legs, INT),
  COLUMN (RkJob, until, INT64),
  ENUM (RkJob, hold, rk_hold_names),
  COLUMN (RkJob, uses_reserve, INT),
  COLUMN (RkJob, asked_leg, INT),
  COLUMN (RkJob, context_tokens, INT64),
  COLUMN (RkJob, session, TEXT),
  COLUMN (RkJob, transcript, TEXT),
  COLUMN (RkJob, title, TEXT),
  COLUMN (RkJob, folder, TEXT),
  COLUMN (RkJob, model, TEXT),
  COLUMN (RkJob, effort, TEXT),
  COLUMN (RkJob, session_mode, TEXT),
  ENUM (RkJob, route, rk_route_names),
  COLUMN (RkJob, obstacle, REASON),
  COLUMN (RkJob, obstacle_until, INT64),
  ENUM (RkJob, state, rk_job_state_names),
  COLUMN (RkJob, reason, REASON),
  COLUMN (RkJob, detail, TEXT),
  COLUMN (RkJob, told, REASON),
  COLUMN (RkJob, told_at, INT64),
  COLUMN (RkJob, legs_used, INT),
  COLUMN (RkJob, retries, INT),
  COLUMN (RkJob, delivered, INT),
  COLUMN (RkJob, mark, INT64),
  COLUMN (RkJob, setback, REASON),
  COLUMN (RkJob, setback_detail, TEXT),
  COLUMN (RkJob, setback_since, INT64),
  COLUMN (RkJob, retry_at, INT64),
  COLUMN (RkJob, run, TEXT),
  COLUMN (RkJob, started_at, INT64),
  COLUMN (RkJob, attached, INT),
  COLUMN (RkJob, stop, REASON),
  COLUMN (RkJob, sent_text, TEXT),
  COLUMN (RkJob, sent_offset, INT64),
  COLUMN (RkJob, sent_at, INT64),
  COLUMN (RkJob, base_commit, TEXT),
  COLUMN (RkJob, activity, TEXT),
  COLUMN (RkJob, reply, TEXT),
  COLUMN (RkJob, denied, TEXT),
  COLUMN (RkJob, files, TEXT),
  COLUMN (RkJob, commits, TEXT),
  COLUMN (RkJob, quota_used, DOUBLE),
  COLUMN (RkJob, window_ends_at, INT64),
  COLUMN (RkJob, finished_at, INT64),
};

static const RkColumn gear_columns[] = {
  COLUMN (RkGear, agent, TEXT),
  ENUM (RkGear, scope, rk_scope_names),
  COLUMN (RkGear, subject, TEXT),
  ENUM (RkGear, value, rk_gear_value_names),
  COLUMN (RkGear, since, INT64),
  COLUMN (RkGear, has_begun, INT),
};

static const RkColumn chat_columns[] = {
  COLUMN (RkChat, session, TEXT),
  COLUMN (RkChat, relayed_for, INT64),
  COLUMN (RkChat, paused_for, INT64),
  COLUMN (RkChat, wait_ended_at, INT64),
  COLUMN (RkChat, is_pausing, INT),
  COLUMN (RkChat, pausing_mode, TEXT),
};

static const RkColumn job_log_columns[] = {
  COLUMN (RkJobLogRow, job, TEXT),
  COLUMN (RkJobLogRow, session, TEXT),
  COLUMN (RkJobLogRow, at, INT64),
  COLUMN (RkJobLogRow, reason, REASON),
};

static const RkColumn log_columns[] = {
  COLUMN (RkLogEntry, number, INT64),
  COLUMN (RkLogEntry, at, INT64),
  COLUMN (RkLogEntry, job, TEXT),
  COLUMN (RkLogEntry, reason, REASON),
  COLUMN (RkLogEntry, detail, TEXT),
  COLUMN (RkLogEntry, until, INT64),
  COLUMN (RkLogEntry, unsent, INT),
  COLUMN (RkLogEntry, next_push, INT),
};

static const RkColumn pair_columns[] = {
  COLUMN (RkPairRow, key, TEXT),
  COLUMN (RkPairRow, value, TEXT),
};

/* clang-format on */

static gpointer
new_account (void)
{
  return rk_account_new ();
}

static gpointer
new_window (void)
{
  return g_new0 (RkWindowRow, 1);
}

static gpointer
new_rule (void)
{
  return g_new0 (RkRule, 1);
}

static gpointer
new_job (void)
{
  return g_new0 (RkJob, 1);
}

static gpointer
new_gear (void)
{
  return g_new0 (RkGear, 1);
}

static gpointer
new_chat (void)
{
  return g_new0 (RkChat, 1);
}

static gpointer
new_log_entry (void)
{
  return g_new0 (RkLogEntry, 1);
}

static gpointer
new_job_log_row (void)
{
  return g_new0 (RkJobLogRow, 1);
}

static void
free_job_log_row (RkJobLogRow *row)
{
  g_free (row->job);
  g_free (row->session);
  g_free (row);
}

static gpointer
new_pair (void)
{
  return g_new0 (RkPairRow, 1);
}

static void
free_window (RkWindowRow *row)
{
  g_free (row->account);
  g_free (row);
}

static void
free_log_entry (RkLogEntry *entry)
{
  g_free (entry->job);
  g_free (entry->detail);
  g_free (entry);
}

static void
free_pair (RkPairRow *row)
{
  g_free (row->key);
  g_free (row->value);
  g_free (row);
}

const RkTable rk_accounts_table = TABLE ("accounts", account_columns, new_account, rk_account_free);
const RkTable rk_windows_table = TABLE ("windows", window_columns, new_window, free_window);
const RkTable rk_readings_table = TABLE ("readings", window_columns, new_window, free_window);
const RkTable rk_rules_table = TABLE ("rules", rule_columns, new_rule, rk_rule_free);
const RkTable rk_jobs_table = TABLE ("jobs", job_columns, new_job, rk_job_free);
const RkTable rk_gears_table = TABLE ("gears", gear_columns, new_gear, rk_gear_free);
const RkTable rk_chats_table = TABLE ("chats", chat_columns, new_chat, rk_chat_free);
const RkTable rk_log_table = TABLE ("log", log_columns, new_log_entry, free_log_entry);
const RkTable rk_job_log_table =
    TABLE ("(SELECT log.*, account, session FROM log JOIN jobs ON jobs.id = log.job)",
           job_log_columns, new_job_log_row, free_job_log_row);
const RkTable rk_settings_table = TABLE ("settings", pair_columns, new_pair, free_pair);
const RkTable rk_notes_table = TABLE ("notes", pair_columns, new_pair, free_pair);
