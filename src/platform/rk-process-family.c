/* Finds and ends other programs' processes. A pid is used only together with its identity. */

#include "platform/rk-process-family.h"

#include "core/rk-text.h"
#include "platform/flatpak/rk-flatpak.h"

#define END_PATIENCE (3 * G_TIME_SPAN_SECOND)
#define END_POLL (20 * G_TIME_SPAN_MILLISECOND)

#define PROCESS_AT(processes, index) (&g_array_index (processes, RkProcess, index))

static gboolean
is_same_process (int pid, const char *identity)
{
  g_autofree char *current = rk_process_get_identity (pid);

  return g_strcmp0 (identity, RK_UNKNOWN_IDENTITY) != 0 && current != NULL
         && g_strcmp0 (current, identity) == 0;
}

static void
end_each (GArray *family, gboolean by_force)
{
  for (guint i = 0; i < family->len; i++)
    if (is_same_process (PROCESS_AT (family, i)->pid, PROCESS_AT (family, i)->identity))
      rk_system_end_process (PROCESS_AT (family, i)->pid, by_force);
}

static const RkProcess *
find (GArray *processes, int pid)
{
  for (guint i = 0; i < processes->len; i++)
    if (PROCESS_AT (processes, i)->pid == pid)
      return PROCESS_AT (processes, i);
  return NULL;
}

static gboolean
is_marked (int pid, const char *mark)
{
  g_auto (GStrv) environment = rk_system_read_environment (pid);

  return g_strv_contains ((const char *const *) environment, mark);
}

/* Drops those whose environment lacks @mark, which is NAME=VALUE. */
static void
keep_marked (GArray *processes, const char *mark)
{
  /* To ask the host about each process would take seconds. */
  g_autofree char *found =
      rk_flatpak_is_active () && processes->len > 0
          ? rk_flatpak_ask ("grep -lzxF -e \"$1\" /proc/[0-9]*/environ", mark, NULL, NULL)
          : NULL;

  for (guint i = processes->len; i-- > 0;)
    {
      int pid = g_array_index (processes, RkProcess, i).pid;
      g_autofree char *path = g_strdup_printf ("/proc/%d/", pid);

      if (found != NULL ? strstr (found, path) == NULL : !is_marked (pid, mark))
        g_array_remove_index_fast (processes, i);
    }
}

/* Keeps in @family those that still live, and adds the marked processes and all descendants. */
static void
update_family (GArray *family, const char *mark)
{
  g_autoptr (GArray) living = rk_system_list_processes ();
  g_autoptr (GArray) marked = mark != NULL ? g_array_copy (living) : NULL;

  for (guint i = family->len; i-- > 0;)
    {
      const RkProcess *now = find (living, PROCESS_AT (family, i)->pid);

      if (now == NULL || !g_str_equal (now->identity, PROCESS_AT (family, i)->identity))
        g_array_remove_index (family, i);
    }

  if (marked != NULL)
    keep_marked (marked, mark);
  for (guint i = 0; marked != NULL && i < marked->len; i++)
    if (find (family, PROCESS_AT (marked, i)->pid) == NULL)
      g_array_append_vals (family, PROCESS_AT (marked, i), 1);

  for (guint i = 0; i < family->len; i++)
    for (guint j = 0; j < living->len; j++)
      if (PROCESS_AT (living, j)->parent == PROCESS_AT (family, i)->pid
          && find (family, PROCESS_AT (living, j)->pid) == NULL)
        g_array_append_vals (family, PROCESS_AT (living, j), 1);
}

static void
end_family (GArray *family, const char *mark)
{
  gint64 start = g_get_monotonic_time ();

  update_family (family, mark);
  end_each (family, FALSE);
  while (family->len > 0 && g_get_monotonic_time () - start < 2 * END_PATIENCE)
    {
      if (g_get_monotonic_time () - start > END_PATIENCE)
        end_each (family, TRUE);
      g_usleep (END_POLL);
      update_family (family, mark);
    }
}

static GArray *
find_children (int parent, gint64 since)
{
  GArray *children = rk_system_list_processes ();

  for (guint i = children->len; i-- > 0;)
    if (PROCESS_AT (children, i)->parent != parent || PROCESS_AT (children, i)->started_at < since)
      g_array_remove_index_fast (children, i);
  return children;
}

gboolean
rk_process_has_any_variable (int pid, const char *const *names)
{
  g_auto (GStrv) environment = rk_system_read_environment (pid);

  for (; *names != NULL; names++)
    if (!rk_text_is_empty (g_environ_getenv (environment, *names)))
      return TRUE;
  return FALSE;
}

void
rk_process_end (int pid, const char *identity)
{
  gint64 deadline = g_get_monotonic_time () + 3 * END_PATIENCE;

  if (is_same_process (pid, identity))
    rk_system_end_process (pid, FALSE);
  while (is_same_process (pid, identity) && g_get_monotonic_time () < deadline)
    g_usleep (END_POLL);
}

void
rk_process_end_marked (const char *variable, const char *value)
{
  g_autoptr (GArray) family = g_array_new (FALSE, FALSE, sizeof (RkProcess));
  g_autofree char *mark = g_strconcat (variable, "=", value, NULL);

  end_family (family, mark);
}

void
rk_process_end_new_children (int parent, const char *variable, const char *value, gint64 since)
{
  g_autoptr (GArray) family = find_children (parent, since);
  g_autofree char *mark = g_strconcat (variable, "=", value, NULL);

  keep_marked (family, mark);
  end_family (family, NULL);
}

gboolean
rk_process_has_marked_child (int parent, const char *variable, const char *value)
{
  g_autoptr (GArray) children = find_children (parent, 0);

  for (guint i = 0; i < children->len; i++)
    {
      g_auto (GStrv) environment = rk_system_read_environment (PROCESS_AT (children, i)->pid);

      if (*environment == NULL || g_strcmp0 (g_environ_getenv (environment, variable), value) == 0)
        return TRUE;
    }
  return FALSE;
}
