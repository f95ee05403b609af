#pragma once

#include <glib.h>

/* How the user is talking to this process. Advice names what is within their reach there. */
typedef enum
{
  RK_INTERFACE_COMMAND,
  RK_INTERFACE_WINDOW,
  RK_INTERFACE_CHAT, /* gets the advice of the command line */
} RkInterface;

/* Like the locale, it is set once, before any thread is started. */
void rk_interface_set (RkInterface value);
gboolean rk_interface_is (RkInterface value);
const char *rk_interface_pick (const char *for_command, const char *for_window) G_GNUC_FORMAT (1)
    G_GNUC_FORMAT (2);
