#pragma once

#include <adwaita.h>

/* The row of every list: an icon, three lines of plain text, a button and a menu. */
#define RK_TYPE_ROW (rk_row_get_type ())
G_DECLARE_FINAL_TYPE (RkRow, rk_row, RK, ROW, GtkListBoxRow)

typedef struct
{
  const char *icon; /* NULL for none */
  const char *tone; /* its style: "success", "warning", "error", "accent", "dim-label" or NULL */

  const char *title;
  const char *subtitle;
  const char *status;
  gboolean shows_all; /* The status is never cut. */

  const char *action; /* a detailed name, for a click on the row */
  const char *button_label;
  const char *button_action;
  gboolean is_suggested;
  GMenuModel *menu;
} RkRowContent;

void rk_row_show (RkRow *self, const RkRowContent *content);
