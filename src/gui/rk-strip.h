#pragma once

#include <adwaita.h>

/* A lasting message across the top of a view, with one thing to do about it. */
#define RK_TYPE_STRIP (rk_strip_get_type ())
G_DECLARE_FINAL_TYPE (RkStrip, rk_strip, RK, STRIP, AdwBin)

/* No @text hides it, and no @label its button. @action is a detailed name. */
void rk_strip_show (RkStrip *self, const char *text, const char *label, const char *action,
                    gboolean is_problem);
