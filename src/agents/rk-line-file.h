#pragma once

#include "core/rk-lines.h"

#include <gio/gio.h>

/* Both read as little of a file of lines as @func needs. The file may grow or shrink meanwhile. */

/* The lines from @start to @end, first to last. */
void rk_line_file_read (GFileInputStream *file, gint64 start, gint64 end, RkLineFunc func,
                        gpointer data);
/* The lines before @end, last to first. */
void rk_line_file_read_back (GFileInputStream *file, gint64 end, RkLineFunc func, gpointer data);

GFileInputStream *rk_line_file_open (const char *path, gint64 *length, gint64 *modified_at);

/* A quick test of whether a line is worth parsing. */
gboolean rk_line_contains (const char *line, gsize length, const char *part);
