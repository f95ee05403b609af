#include "platform/rk-file.h"

#include "core/rk-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

GString *
rk_file_read (const char *path, gsize limit, GError **error)
{
  FILE *file = g_str_equal (path, "-") ? stdin : g_fopen (path, "rb");
  g_autoptr (GString) contents = g_string_sized_new (limit + 1);

  if (file != NULL)
    g_string_set_size (contents, fread (contents->str, 1, limit + 1, file));
  if (file == NULL || ferror (file))
    {
      rk_reject (error, _ ("%1$s cannot be read: %2$s."), path, g_strerror (errno));
      g_string_free (g_steal_pointer (&contents), TRUE);
    }
  if (file != NULL && file != stdin)
    fclose (file);
  return g_steal_pointer (&contents);
}
