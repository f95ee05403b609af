#pragma once

#include "platform/rk-notify.h"

#include <gio/gio.h>

/* Brings notices, over the session bus, to the one process that waits for clicks: the keeper. */

typedef gboolean (*RkNoticeFunc) (const RkNotice *notice, GError **error);

/* Has the keeper show @notice. If none answers, this process becomes the keeper: @show gets this
 * notice now, and those of other processes on the main loop. */
gboolean rk_notify_relay (GDBusConnection *bus, const RkNotice *notice, RkNoticeFunc show,
                          GError **error);
