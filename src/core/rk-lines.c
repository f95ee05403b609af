#include "core/rk-lines.h"

static void
keep (RkLines *lines, const char *bytes, gsize length)
{
  if (lines->unfinished == NULL)
    lines->unfinished = g_string_new (NULL);
  if (lines->unfinished->len + length > RK_LINE_LIMIT)
    lines->dropping = TRUE;
  if (!lines->dropping)
    g_string_append_len (lines->unfinished, bytes, (gssize) length);
}

gboolean
rk_lines_feed (RkLines *lines, const char *bytes, gsize length, RkLineFunc func, gpointer data)
{
  const char *end = bytes + length;
  const char *line_feed;

  while ((line_feed = memchr (bytes, '\n', end - bytes)) != NULL)
    {
      gboolean more;

      keep (lines, bytes, line_feed - bytes);
      more = lines->dropping || func (lines->unfinished->str, lines->unfinished->len, data);
      g_string_truncate (lines->unfinished, 0);
      lines->dropping = FALSE;
      if (!more)
        return FALSE;
      bytes = line_feed + 1;
    }
  keep (lines, bytes, end - bytes);
  return TRUE;
}

void
rk_lines_clear (RkLines *lines)
{
  if (lines->unfinished != NULL)
    g_string_free (g_steal_pointer (&lines->unfinished), TRUE);
}
