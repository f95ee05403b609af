#pragma once

#include <gtk/gtk.h>

GStrv rk_search_split (const char *typed);
/* Whether each of @words is somewhere in one of @texts, whatever its case. */
gboolean rk_search_matches (char **words, const char *const *texts);
/* For "stop-search": Escape empties the entry first, and then closes its dialog. */
void rk_search_stop (gpointer owner, GtkSearchEntry *entry);
