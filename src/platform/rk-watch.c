#include "platform/rk-watch.h"

struct RkWatch
{
  GHashTable *monitors; /* path → GFileMonitor */
  GFileType type;
  guint settle_ms;
  guint settle_source;
  GSourceOnceFunc changed;
  gpointer data;
};

static void
drop_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
settled_cb (gpointer data)
{
  RkWatch *watch = data;

  watch->settle_source = 0;
  watch->changed (watch->data);
}

static void
changed_cb (RkWatch *watch)
{
  if (watch->settle_source == 0)
    watch->settle_source = g_timeout_add_once (watch->settle_ms, settled_cb, watch);
}

static gboolean
is_unwanted (gpointer path, gpointer monitor, gpointer wanted)
{
  return !g_strv_contains (wanted, path);
}

RkWatch *
rk_watch_new (GFileType type, guint settle_ms, GSourceOnceFunc changed, gpointer data)
{
  RkWatch *watch = g_new0 (RkWatch, 1);

  watch->monitors = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, drop_monitor);
  watch->type = type;
  watch->settle_ms = settle_ms;
  watch->changed = changed;
  watch->data = data;
  return watch;
}

void
rk_watch_free (RkWatch *watch)
{
  g_clear_handle_id (&watch->settle_source, g_source_remove);
  g_hash_table_unref (watch->monitors);
  g_free (watch);
}

gboolean
rk_watch_set_paths (RkWatch *watch, GStrv paths)
{
  gboolean has_new = FALSE;

  g_hash_table_foreach_remove (watch->monitors, is_unwanted, paths);
  for (; *paths != NULL; paths++)
    {
      g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), *paths);
      GFileMonitor *monitor;

      if (g_hash_table_contains (watch->monitors, *paths))
        continue;
      monitor = watch->type == G_FILE_TYPE_DIRECTORY
                    ? g_file_monitor_directory (file, G_FILE_MONITOR_NONE, NULL, NULL)
                    : g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
      if (monitor == NULL)
        continue;
      g_file_monitor_set_rate_limit (monitor, 0);
      g_signal_connect_swapped (monitor, "changed", G_CALLBACK (changed_cb), watch);
      g_hash_table_insert (watch->monitors, g_strdup (*paths), monitor);
      has_new = TRUE;
    }
  return has_new;
}
