#pragma once

#include <glib.h>

/* Shows plain text on the desktop. May block while the desktop does not answer. */
gboolean rk_notify_show (const char *title, const char *body, gboolean is_urgent, GError **error);
/* Whether anything is there to show it. */
gboolean rk_notify_is_available (void);
