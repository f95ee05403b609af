#pragma once

#include "core/rk-quota.h"

/* Reads an error message of either agent, for records that have no structured fields. Only a
 * message that starts with a limit is one. @zone is used if the text names none. */
RkLimit rk_limit_from_text (const char *text, RkTime seen_at, GTimeZone *zone);
