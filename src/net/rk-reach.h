#pragma once

#include <glib.h>

/* Whether anything answers at @url, through the proxy that @environment names for it.
 * The request carries no credential for the service. */
gboolean rk_reach (const char *url, char **environment);
