#include "engine/rk-audit.h"

#include "agents/rk-agent.h"
#include "agents/rk-json.h"
#include "agents/rk-line-file.h"
#include "core/rk-text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Of each of an agent's two files. */
#define FILE_LIMIT ((goffset) 1024 * 1024)
#define TEXT_COLUMNS 2000
#define WORD_COLUMNS 100
#define SHOWN_COLUMNS 80

static const char *const generations[] = { ".1", "" };

static char *
get_path (const char *home, const char *agent, const char *generation)
{
  return g_strconcat (home, G_DIR_SEPARATOR_S "audit-", agent, ".jsonl", generation, NULL);
}

static void
append_member (GString *line, const char *name, const char *text, int columns)
{
  g_autofree char *shortened = text != NULL ? rk_text_summary (text, columns) : NULL;
  g_autofree char *value = text != NULL ? rk_json_quote (shortened) : NULL;

  g_string_append_printf (line, ",\"%s\":%s", name, value != NULL ? value : "null");
}

static gboolean
keep_line (const char *line, gsize length, gpointer lines)
{
  /* A full disk can leave half a line, which the next one then continues. */
  if (length > 0 && line[length - 1] == '}'
      && g_strrstr_len (line, (gssize) length, "{\"at\":\"") == line)
    g_ptr_array_add (lines, g_strndup (line, length));
  return TRUE;
}

/* Each starts with its time. */
static int
compare_times (gconstpointer a, gconstpointer b)
{
  return strncmp (*(char *const *) a, *(char *const *) b, strcspn (*(char *const *) a, ","));
}

void
rk_audit_add (const char *home, const RkAuditEntry *entry)
{
  g_autofree char *path = get_path (home, entry->agent, "");
  g_autofree char *time = rk_time_to_rfc3339 (rk_time_now ());
  g_autofree char *gear = entry->gear != NULL
                              ? g_strconcat (rk_scope_names[entry->gear->scope], " ",
                                             rk_gear_value_names[entry->gear->value], NULL)
                              : NULL;
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GFileOutputStream) stream = NULL;
  GStatBuf status;

  g_string_printf (line, "{\"at\":\"%s\",\"agent\":\"%s\"", time, entry->agent);
  append_member (line, "hook", entry->hook, WORD_COLUMNS);
  append_member (line, "session", entry->session, WORD_COLUMNS);
  append_member (line, "gear", gear, WORD_COLUMNS);
  append_member (line, "outcome", entry->outcome, WORD_COLUMNS);
  append_member (line, "text", entry->text, TEXT_COLUMNS);
  g_string_append (line, "}\n");

  if (g_stat (path, &status) == 0 && status.st_size > FILE_LIMIT)
    {
      g_autofree char *older = get_path (home, entry->agent, generations[0]);

      g_rename (path, older);
    }
  /* One write, so that the lines of hooks that run together do not mix. */
  stream = g_file_append_to (file, G_FILE_CREATE_PRIVATE, NULL, NULL);
  if (stream != NULL)
    g_output_stream_write (G_OUTPUT_STREAM (stream), line->str, line->len, NULL, NULL);
}

GPtrArray *
rk_audit_load (const char *home, const char *agent)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  for (const RkAgent *const *each = rk_agents; *each != NULL; each++)
    for (gsize i = 0;
         (agent == NULL || g_str_equal (agent, (*each)->name)) && i < G_N_ELEMENTS (generations);
         i++)
      {
        g_autofree char *path = get_path (home, (*each)->name, generations[i]);

        rk_line_file_read_rest (path, 0, keep_line, lines);
      }
  g_ptr_array_sort (lines, compare_times);
  return lines;
}

RkAuditCounts
rk_audit_count (const char *home, const char *agent)
{
  g_autoptr (GPtrArray) lines = rk_audit_load (home, agent);
  RkAuditCounts counts = { 0 };

  /* Within a value, these quotes would be escaped. */
  for (guint i = 0; i < lines->len; i++)
    {
      counts.calls += strstr (lines->pdata[i], "\"hook\":\"") != NULL;
      counts.relays += strstr (lines->pdata[i], "\"outcome\":\"" RK_AUDIT_RELAYED "\"") != NULL;
      counts.failures += strstr (lines->pdata[i], "\"outcome\":\"" RK_AUDIT_FAILED "\"") != NULL;
    }
  return counts;
}

char *
rk_audit_describe (const char *line, RkTime now, GTimeZone *zone)
{
  g_autoptr (JsonObject) entry = strstr (line, "\"outcome\":\"passed\"") == NULL
                                     ? rk_json_parse (line, strlen (line), NULL)
                                     : NULL;
  const char *gear = rk_json_string (entry, "gear");
  const char *text = rk_json_string (entry, "text");
  g_autofree char *time = NULL;
  g_autofree char *summary = NULL;

  if (rk_json_string (entry, "outcome") == NULL)
    return NULL;
  time = rk_time_format (rk_time_from_rfc3339 (rk_json_string (entry, "at")), now, zone);
  summary = text != NULL ? rk_text_summary (text, SHOWN_COLUMNS) : NULL;
  return g_strjoin (" · ", time, rk_json_string (entry, "outcome"),
                    gear != NULL ? gear : _ ("no gear"), summary, NULL);
}

void
rk_audit_erase (const char *home, const char *agent)
{
  for (gsize i = 0; i < G_N_ELEMENTS (generations); i++)
    {
      g_autofree char *path = get_path (home, agent, generations[i]);

      g_remove (path);
    }
}
