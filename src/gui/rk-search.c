#include "gui/rk-search.h"

static char *
fold (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *plain = g_utf8_normalize (valid, -1, G_NORMALIZE_ALL_COMPOSE);

  return g_utf8_casefold (plain, -1);
}

GStrv
rk_search_split (const char *typed)
{
  g_autofree char *folded = g_strstrip (fold (typed));

  return g_strsplit (folded, " ", -1);
}

gboolean
rk_search_matches (char **words, const char *const *texts)
{
  g_autofree char *joined = NULL;
  g_autofree char *folded = NULL;

  if (*words == NULL)
    return TRUE;
  joined = g_strjoinv ("\n", (char **) texts);
  folded = fold (joined);

  for (; *words != NULL; words++)
    if (strstr (folded, *words) == NULL)
      return FALSE;
  return TRUE;
}

void
rk_search_stop (gpointer owner, GtkSearchEntry *entry)
{
  if (*gtk_editable_get_text (GTK_EDITABLE (entry)) != '\0')
    gtk_editable_set_text (GTK_EDITABLE (entry), "");
  else
    gtk_widget_activate_action (GTK_WIDGET (entry), "window.close", NULL);
}
