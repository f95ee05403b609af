#pragma once

#include <gio/gio.h>

/* Watches a changing set of files, or of folders. They need not exist yet. */
typedef struct RkWatch RkWatch;

/* @changed is called @settle_ms after a change, once for all that came meanwhile. */
RkWatch *rk_watch_new (GFileType type, guint settle_ms, GSourceOnceFunc changed, gpointer data);
void rk_watch_free (RkWatch *watch);

/* Returns whether any of @paths was not watched before. */
gboolean rk_watch_set_paths (RkWatch *watch, GStrv paths);
