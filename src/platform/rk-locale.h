#pragma once

#include <glib.h>

/* Call first in main(), after rk_process_init(). */
void rk_locale_init (void);
GDateWeekday rk_locale_get_first_weekday (void);
/* As the desktop's own clock does. */
gboolean rk_locale_uses_12_hours (void);
