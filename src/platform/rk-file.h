#pragma once

#include <glib.h>

/* At most @limit + 1 bytes, so that the caller can tell that there are too many. "-" is stdin. */
GString *rk_file_read (const char *path, gsize limit, GError **error);
