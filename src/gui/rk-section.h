#pragma once

#include "gui/rk-row.h"

/* A list under a heading, which hides while it is empty. It is filled anew for each change, and
 * keeps the rows whose keys stay, so that focus and open menus survive.
 *
 * It shows "limit" rows at most. "expanded" asks for another filling, once the user wants more. */
#define RK_TYPE_SECTION (rk_section_get_type ())
G_DECLARE_FINAL_TYPE (RkSection, rk_section, RK, SECTION, GtkBox)

void rk_section_begin (RkSection *self);
/* Returns NULL past the limit. */
RkRow *rk_section_add (RkSection *self, const char *key);
/* Returns whether it has any row. */
gboolean rk_section_end (RkSection *self);

int rk_section_get_limit (RkSection *self);
