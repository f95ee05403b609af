#pragma once

#include "core/rk-time.h"

/* Both only read the repository that @folder is in, and return NULL without one, or without git. */

char *rk_commits_get_head (const char *folder);
/* A "hash subject" line for each commit made from @since on that @base, which may be NULL, did not
 * have. The oldest comes first. */
char *rk_commits_list (const char *folder, const char *base, RkTime since);
