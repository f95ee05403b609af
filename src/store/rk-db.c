#include "store/rk-db.h"

#include "core/rk-error.h"
#include "core/rk-interface.h"
#include "core/rk-reason.h"
#include "core/rk-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sqlite3.h>
#include <unistd.h>

#define APPLICATION_ID 0x526b646c /* "Rkdl" */
/* In a chat, somebody is waiting for the answer. */
#define BUSY_TIMEOUT_MS (rk_interface_is (RK_INTERFACE_CHAT) ? 2000 : 30000)
#define CHARS_SIZE 32

struct RkDb
{
  sqlite3 *sqlite;
  char *path;
  GHashTable *statements; /* SQL → sqlite3_stmt */
  GHashTable *saves;      /* RkTable → its statement for rk_db_save() */
  GError *error;
  gboolean is_verified;
  int changes_at_begin;
};

static void
fail_damaged (RkDb *db, const char *cause)
{
  if (db->error == NULL)
    /* Translators: a file, and the cause in SQLite's words. */
    rk_fail (&db->error,
             _ ("The store %1$s is damaged (%2$s), and was left as it is. Restore it from a "
                "backup, or move it away to start afresh."),
             db->path, cause);
}

/* SQLite's words for a full or read-only disk do not always name it. */
static const char *
explain (RkDb *db, int result)
{
  int cause = result == SQLITE_IOERR ? sqlite3_system_errno (db->sqlite) : 0;
  g_autofree char *folder = g_path_get_dirname (db->path);

  if ((result == SQLITE_CANTOPEN || result == SQLITE_READONLY) && g_access (folder, W_OK) != 0)
    return g_strerror (errno);
  if (result == SQLITE_FULL || cause == ENOSPC)
    return g_strerror (ENOSPC);
  return sqlite3_errmsg (db->sqlite);
}

static gboolean
succeeded (RkDb *db, int result)
{
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
    return TRUE;
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR)
    fail_damaged (db, sqlite3_errmsg (db->sqlite));
  else if (db->error == NULL)
    rk_fail (&db->error, _ ("The store %1$s cannot be used: %2$s."), db->path,
             explain (db, result));
  return FALSE;
}

static void
run_script (RkDb *db, const char *sql)
{
  if (db->error == NULL)
    succeeded (db, sqlite3_exec (db->sqlite, sql, NULL, NULL, NULL));
}

static void
finalize_statement (gpointer statement)
{
  sqlite3_finalize (statement);
}

static sqlite3_stmt *
prepare (RkDb *db, const char *sql)
{
  sqlite3_stmt *statement = g_hash_table_lookup (db->statements, sql);

  if (db->error != NULL)
    return NULL;
  if (statement == NULL
      && succeeded (db, sqlite3_prepare_v2 (db->sqlite, sql, -1, &statement, NULL)))
    g_hash_table_insert (db->statements, g_strdup (sql), statement);
  return statement;
}

static sqlite3_stmt *
prepare_with (RkDb *db, const char *sql, const char *types, va_list arguments)
{
  sqlite3_stmt *statement = prepare (db, sql);

  for (int i = 0; statement != NULL && types[i] != '\0'; i++)
    if (types[i] == 's')
      sqlite3_bind_text (statement, i + 1, va_arg (arguments, const char *), -1, SQLITE_STATIC);
    else
      sqlite3_bind_int64 (statement, i + 1, va_arg (arguments, gint64));
  return statement;
}

/* Moves to the next row. After the last one, the statement is ready for its next use. */
static gboolean
step (RkDb *db, sqlite3_stmt *statement)
{
  int result;

  if (statement == NULL)
    return FALSE;
  result = sqlite3_step (statement);
  if (result == SQLITE_ROW)
    return TRUE;
  succeeded (db, result);
  sqlite3_reset (statement);
  return FALSE;
}

/* Damage in a page that nothing has read yet would be made worse by a write. */
static void
verify (RkDb *db)
{
  g_autofree char *verdict = NULL;

  if (db->is_verified)
    return;
  verdict = rk_db_get_text (db, "PRAGMA quick_check(1)", "");
  db->is_verified = g_strcmp0 (verdict, "ok") == 0;
  if (!db->is_verified)
    fail_damaged (db, "quick_check failed");
}

/* Returns the version, if the file is ours and not from the future. */
static int
read_version (RkDb *db, int latest)
{
  int version = (int) rk_db_get_number (db, "PRAGMA user_version", "");
  gboolean is_empty =
      version == 0 && rk_db_get_number (db, "SELECT count(*) FROM sqlite_schema", "") == 0;

  if (db->error == NULL && version > latest)
    rk_fail (&db->error,
             _ ("The store %s is from a newer Rekindle, and was left as it is. Upgrade Rekindle to "
                "open it."),
             db->path);
  else if (!is_empty
           && (version <= 0
               || rk_db_get_number (db, "PRAGMA application_id", "") != APPLICATION_ID))
    fail_damaged (db, "not Rekindle's database");
  return version;
}

static gboolean
migrate (RkDb *db, const char *const *migrations, GError **error)
{
  int latest = (int) g_strv_length ((char **) migrations);
  g_autofree char *stamp = NULL;
  int version;

  rk_db_begin_reading (db);
  version = read_version (db, latest);
  if (!rk_db_commit (db, NULL, error))
    return FALSE;
  if (version == latest)
    return TRUE;

  /* This one statement does not wait for other processes by itself. */
  for (int waited = 0;
       waited < BUSY_TIMEOUT_MS
       && sqlite3_exec (db->sqlite, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) == SQLITE_BUSY;
       waited += 10)
    sqlite3_sleep (10);

  rk_db_begin (db);
  verify (db);
  for (version = read_version (db, latest); db->error == NULL && version < latest; version++)
    run_script (db, migrations[version]);
  stamp = g_strdup_printf ("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                           latest);
  run_script (db, stamp);
  return rk_db_commit (db, NULL, error);
}

static void
bind_column (sqlite3_stmt *statement, int index, const RkColumn *column, gconstpointer row)
{
  gconstpointer field = G_STRUCT_MEMBER_P (row, column->offset);
  g_autoptr (GVariant) strings = NULL;

  switch (column->type)
    {
    case RK_COLUMN_TEXT:
      sqlite3_bind_text (statement, index, *(char *const *) field, -1, SQLITE_STATIC);
      break;
    case RK_COLUMN_CHARS:
      sqlite3_bind_text (statement, index, field, -1, SQLITE_STATIC);
      break;
    case RK_COLUMN_STRV:
      strings = g_variant_ref_sink (g_variant_new_bytestring_array (
          *(const char *const *const *) field, *(const GStrv *) field != NULL ? -1 : 0));
      sqlite3_bind_text (statement, index, g_variant_print (strings, FALSE), -1, g_free);
      break;
    case RK_COLUMN_INT:
      sqlite3_bind_int (statement, index, *(const int *) field);
      break;
    case RK_COLUMN_INT64:
      sqlite3_bind_int64 (statement, index, *(const gint64 *) field);
      break;
    case RK_COLUMN_DOUBLE:
      sqlite3_bind_double (statement, index, *(const double *) field);
      break;
    case RK_COLUMN_NAME:
      sqlite3_bind_text (statement, index, column->names[*(const int *) field], -1, SQLITE_STATIC);
      break;
    case RK_COLUMN_REASON:
      sqlite3_bind_text (statement, index, rk_reason_code (*(const RkReason *) field), -1,
                         SQLITE_STATIC);
      break;
    }
}

static const char *
column_text (sqlite3_stmt *statement, int index)
{
  const char *text = (const char *) sqlite3_column_text (statement, index);

  return text != NULL ? text : "";
}

static void
read_column (RkDb *db, sqlite3_stmt *statement, int index, const RkColumn *column, gpointer row)
{
  gpointer field = G_STRUCT_MEMBER_P (row, column->offset);
  g_autoptr (GVariant) strings = NULL;
  int value;

  switch (column->type)
    {
    case RK_COLUMN_TEXT:
      *(char **) field = g_strdup ((const char *) sqlite3_column_text (statement, index));
      break;
    case RK_COLUMN_CHARS:
      g_strlcpy (field, column_text (statement, index), CHARS_SIZE);
      break;
    case RK_COLUMN_STRV:
      strings = g_variant_parse (G_VARIANT_TYPE_BYTESTRING_ARRAY, column_text (statement, index),
                                 NULL, NULL, NULL);
      *(GStrv *) field = strings != NULL ? g_variant_dup_bytestring_array (strings, NULL) : NULL;
      break;
    case RK_COLUMN_INT:
      *(int *) field = sqlite3_column_int (statement, index);
      break;
    case RK_COLUMN_INT64:
      *(gint64 *) field = sqlite3_column_int64 (statement, index);
      break;
    case RK_COLUMN_DOUBLE:
      *(double *) field = sqlite3_column_double (statement, index);
      break;
    case RK_COLUMN_NAME:
      value = rk_text_index (column->names, column_text (statement, index));
      if (value < 0)
        fail_damaged (db, column->name);
      *(int *) field = MAX (value, 0);
      break;
    case RK_COLUMN_REASON:
      *(RkReason *) field = rk_reason_from_code (column_text (statement, index));
      break;
    }
}

static char *
list_columns (const RkTable *table)
{
  GString *list = g_string_new (table->columns[0].name);

  for (gsize i = 1; i < table->n_columns; i++)
    g_string_append (g_string_append_c (list, ','), table->columns[i].name);
  return g_string_free (list, FALSE);
}

static char *
compose_save (const RkTable *table)
{
  g_autofree char *columns = list_columns (table);
  g_autoptr (GString) values = g_string_new ("?1");

  for (guint i = 2; i <= table->n_columns; i++)
    g_string_append_printf (values, ",?%u", i);
  return g_strdup_printf ("INSERT INTO %s (%s) VALUES (%s) ON CONFLICT DO UPDATE SET (%s) = (%s) "
                          "WHERE (%s) IS NOT (%s)",
                          table->name, columns, values->str, columns, values->str, columns,
                          values->str);
}

/* SQLite's count of its memory takes a lock for each allocation. */
static gpointer
configure_sqlite (gpointer data)
{
  sqlite3_config (SQLITE_CONFIG_MEMSTATUS, 0);
  return NULL;
}

RkDb *
rk_db_open (const char *path, const char *const *migrations, GError **error)
{
  static GOnce configured = G_ONCE_INIT;
  g_autoptr (RkDb) db = g_new0 (RkDb, 1);
  /* SQLite would make the file readable by all. Its side files copy these permissions. */
  int created = g_open (path, O_WRONLY | O_CREAT | O_EXCL, 0600);

  if (created >= 0)
    g_close (created, NULL);

  g_once (&configured, configure_sqlite, NULL);
  db->path = g_strdup (path);
  db->statements = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, finalize_statement);
  db->saves = g_hash_table_new (NULL, NULL);
  succeeded (
      db, sqlite3_open_v2 (path, &db->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
  sqlite3_busy_timeout (db->sqlite, BUSY_TIMEOUT_MS);
  /* The system caches the file anyway, and a window has several connections. */
  run_script (db, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -256");
  return migrate (db, migrations, error) ? g_steal_pointer (&db) : NULL;
}

void
rk_db_close (RkDb *db)
{
  g_hash_table_unref (db->statements);
  g_hash_table_unref (db->saves);
  sqlite3_close (db->sqlite);
  g_clear_error (&db->error);
  g_free (db->path);
  g_free (db);
}

gboolean
rk_db_check (RkDb *db, GError **error)
{
  if (db->error == NULL)
    return TRUE;
  rk_db_rollback (db);
  g_propagate_error (error, g_steal_pointer (&db->error));
  return FALSE;
}

GPtrArray *
rk_db_check_rows (RkDb *db, GPtrArray *rows, GError **error)
{
  g_autoptr (GPtrArray) owned = rows;

  return rk_db_check (db, error) ? g_steal_pointer (&owned) : NULL;
}

void
rk_db_begin (RkDb *db)
{
  db->changes_at_begin = sqlite3_total_changes (db->sqlite);
  run_script (db, "BEGIN IMMEDIATE");
}

void
rk_db_begin_reading (RkDb *db)
{
  db->changes_at_begin = sqlite3_total_changes (db->sqlite);
  run_script (db, "BEGIN");
}

gboolean
rk_db_in_transaction (RkDb *db)
{
  return !sqlite3_get_autocommit (db->sqlite);
}

gboolean
rk_db_commit (RkDb *db, gboolean *changed, GError **error)
{
  gboolean has_changed = sqlite3_total_changes (db->sqlite) != db->changes_at_begin;

  /* Only now, since the check reads the whole file, and most saves change nothing. */
  if (has_changed)
    verify (db);
  run_script (db, "COMMIT");
  if (changed != NULL)
    *changed = has_changed;
  return rk_db_check (db, error);
}

void
rk_db_rollback (RkDb *db)
{
  if (rk_db_in_transaction (db))
    sqlite3_exec (db->sqlite, "ROLLBACK", NULL, NULL, NULL);
}

void
rk_db_execute (RkDb *db, const char *sql, const char *types, ...)
{
  va_list arguments;

  va_start (arguments, types);
  step (db, prepare_with (db, sql, types, arguments));
  va_end (arguments);
}

char *
rk_db_get_text (RkDb *db, const char *sql, const char *types, ...)
{
  sqlite3_stmt *statement;
  va_list arguments;
  char *text;

  va_start (arguments, types);
  statement = prepare_with (db, sql, types, arguments);
  va_end (arguments);

  if (!step (db, statement))
    return NULL;
  text = g_strdup ((const char *) sqlite3_column_text (statement, 0));
  sqlite3_reset (statement);
  return text;
}

gint64
rk_db_get_number (RkDb *db, const char *sql, const char *types, ...)
{
  sqlite3_stmt *statement;
  va_list arguments;
  gint64 number;

  va_start (arguments, types);
  statement = prepare_with (db, sql, types, arguments);
  va_end (arguments);

  if (!step (db, statement))
    return 0;
  number = sqlite3_column_int64 (statement, 0);
  sqlite3_reset (statement);
  return number;
}

GPtrArray *
rk_db_select (RkDb *db, const RkTable *table, const char *clauses, const char *types, ...)
{
  g_autofree char *columns = list_columns (table);
  g_autofree char *sql =
      g_strconcat ("SELECT ", columns, " FROM ", table->name, " ", clauses, NULL);
  GPtrArray *rows = g_ptr_array_new_with_free_func (table->free_row);
  sqlite3_stmt *statement;
  va_list arguments;

  va_start (arguments, types);
  statement = prepare_with (db, sql, types, arguments);
  va_end (arguments);

  while (step (db, statement))
    {
      gpointer row = table->new_row ();

      for (gsize i = 0; i < table->n_columns; i++)
        read_column (db, statement, (int) i, &table->columns[i], row);
      g_ptr_array_add (rows, row);
    }
  return rows;
}

void
rk_db_save (RkDb *db, const RkTable *table, gconstpointer row)
{
  sqlite3_stmt *statement = g_hash_table_lookup (db->saves, table);

  if (statement == NULL)
    {
      g_autofree char *sql = compose_save (table);

      statement = prepare (db, sql);
      g_hash_table_insert (db->saves, (gpointer) table, statement);
    }
  if (db->error != NULL)
    return;
  for (gsize i = 0; i < table->n_columns; i++)
    bind_column (statement, (int) i + 1, &table->columns[i], row);
  step (db, statement);
}
