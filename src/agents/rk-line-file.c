#include "agents/rk-line-file.h"

#include <glib/gstdio.h>

#define BLOCK_SIZE 32768

static gboolean
read_at (GFileInputStream *file, gint64 offset, char *buffer, gsize length)
{
  gsize n_read = 0;

  return g_seekable_seek (G_SEEKABLE (file), offset, G_SEEK_SET, NULL, NULL)
         && g_input_stream_read_all (G_INPUT_STREAM (file), buffer, length, &n_read, NULL, NULL)
         && n_read == length;
}

/* For a line that is not all inside one block. */
static gboolean
pass_long_line (GFileInputStream *file, gint64 start, gint64 end, RkLineFunc func, gpointer data)
{
  gsize length = end - start;
  g_autofree char *line = NULL;

  if (length == 0 || length > RK_LINE_LIMIT)
    return TRUE;
  line = g_malloc (length);
  return read_at (file, start, line, length) && func (line, length, data);
}

void
rk_line_file_read (GFileInputStream *file, gint64 start, gint64 end, RkLineFunc func, gpointer data)
{
  g_auto (RkLines) lines = { 0 };
  char block[BLOCK_SIZE];

  for (; start < end; start += BLOCK_SIZE)
    {
      gsize length = MIN (BLOCK_SIZE, end - start);

      if (!read_at (file, start, block, length)
          || !rk_lines_feed (&lines, block, length, func, data))
        return;
    }
  rk_lines_feed (&lines, "\n", 1, func, data);
}

void
rk_line_file_read_back (GFileInputStream *file, gint64 end, RkLineFunc func, gpointer data)
{
  gint64 line_end = end;
  char block[BLOCK_SIZE];

  while (end > 0)
    {
      gint64 start = MAX (0, end - BLOCK_SIZE);
      const char *line_feed = block + (end - start);

      if (!read_at (file, start, block, end - start))
        return;
      while ((line_feed = memrchr (block, '\n', line_feed - block)) != NULL)
        {
          gint64 line_start = start + (line_feed - block) + 1;

          if (line_end <= end ? !func (line_feed + 1, line_end - line_start, data)
                              : !pass_long_line (file, line_start, line_end, func, data))
            return;
          line_end = line_start - 1;
        }
      end = start;
    }
  pass_long_line (file, 0, line_end, func, data);
}

GFileInputStream *
rk_line_file_open (const char *path, gint64 *length, gint64 *modified_at)
{
  /* The default VFS would load desktop modules, and talk to the session bus. */
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  GStatBuf status;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  *length = status.st_size;
  *modified_at = status.st_mtime;
  return g_file_read (file, NULL, NULL);
}

gboolean
rk_line_contains (const char *line, gsize length, const char *part)
{
  return memmem (line, length, part, strlen (part)) != NULL;
}
