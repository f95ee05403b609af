#include "store/rk-store-log.h"

#include "store/rk-schema.h"
#include "store/rk-store-private.h"

#define LOG_ENTRIES_KEPT 20000
#define MOST_SHOWINGS 3

void
rk_store_add_log (RkStore *store, const RkLogEntry *entry)
{
  RkLogEntry numbered = *entry;

  numbered.number = rk_db_get_number (store->db, "SELECT max(number) FROM log", "") + 1;
  rk_db_save (store->db, &rk_log_table, &numbered);
  rk_db_execute (store->db, "DELETE FROM log WHERE number <= ?", "i",
                 numbered.number - LOG_ENTRIES_KEPT);
}

GPtrArray *
rk_store_load_log (RkStore *store, const char *job_id, int limit, GError **error)
{
  return rk_db_check_rows (
      store->db,
      rk_db_select (store->db, &rk_log_table,
                    "WHERE number IN (SELECT number FROM log WHERE ?1 IS NULL OR job = "
                    "?1 ORDER BY number DESC LIMIT ?2) ORDER BY number",
                    "si", job_id, (gint64) limit),
      error);
}

/* A wait that was logged once is not logged again, so a leg may seem to last until the next. */
GArray *
rk_store_load_runs (RkStore *store, const char *account, RkTime since, RkTime now, GError **error)
{
  g_autoptr (GPtrArray) rows = rk_db_check_rows (
      store->db,
      rk_db_select (store->db, &rk_job_log_table, "WHERE account = ? AND at >= ? ORDER BY number",
                    "si", account, since),
      error);
  g_autoptr (GHashTable) running = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *runs = rows != NULL ? g_array_new (FALSE, FALSE, sizeof (RkOwnRun)) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      const RkJobLogRow *row = rows->pdata[i];
      gboolean starts = row->reason == RK_REASON_SENT || row->reason == RK_REASON_HANDED_OVER;
      gpointer place;

      if ((starts || rk_reason_state (row->reason) != RK_JOB_RUNNING)
          && g_hash_table_steal_extended (running, row->job, NULL, &place))
        g_array_index (runs, RkOwnRun, GPOINTER_TO_UINT (place)).end = row->at;
      if (row->reason == RK_REASON_PREHEATED)
        g_array_append_vals (runs, &(RkOwnRun){ 0, row->at, row->at }, 1);
      else if (starts && row->session != NULL)
        {
          g_hash_table_insert (running, row->job, GUINT_TO_POINTER (runs->len));
          g_array_append_vals (runs, &(RkOwnRun){ g_str_hash (row->session), row->at, now }, 1);
        }
    }
  return runs;
}

gboolean
rk_store_has_unsent_log (RkStore *store)
{
  return rk_db_get_number (store->db, "SELECT EXISTS (SELECT 1 FROM log WHERE unsent)", "") > 0;
}

GPtrArray *
rk_store_take_unsent_log (RkStore *store)
{
  GPtrArray *entries = rk_db_select (store->db, &rk_log_table, "WHERE unsent ORDER BY number", "");

  /* Tries are counted, so that an entry which kills whoever shows it does not come back for ever.
   */
  rk_db_execute (store->db, "UPDATE log SET unsent = (unsent + 1) % (? + 1) WHERE unsent", "i",
                 (gint64) MOST_SHOWINGS);
  return entries;
}

void
rk_store_mark_log_sent (RkStore *store)
{
  rk_db_execute (store->db, "UPDATE log SET unsent = 0 WHERE unsent AND unsent > 1", "");
}

gboolean
rk_store_has_unpushed_log (RkStore *store)
{
  return rk_db_get_number (store->db, "SELECT EXISTS (SELECT 1 FROM log WHERE next_push)", "") > 0;
}

GPtrArray *
rk_store_load_unpushed_log (RkStore *store, GError **error)
{
  return rk_db_check_rows (
      store->db, rk_db_select (store->db, &rk_log_table, "WHERE next_push ORDER BY number", ""),
      error);
}

void
rk_store_save_next_push (RkStore *store, const RkLogEntry *entry, int next_push)
{
  rk_db_execute (store->db, "UPDATE log SET next_push = ? WHERE number = ?", "ii",
                 (gint64) next_push, entry->number);
}

gboolean
rk_store_owes_news (RkStore *store)
{
  return rk_store_has_unsent_log (store) || rk_store_has_unpushed_log (store);
}
