#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

typedef struct
{
  const char *value;
  const char *label; /* untranslated, or NULL to show the value */
} RkOption;

/* A row that shows one setting and changes it. @options ends with an empty one. Without them it is
 * a number or a text, and with just "yes" and "no" a switch. */
GtkWidget *rk_setting_row_new (RkModel *model, RkSetting setting, const char *title,
                               const RkOption *options);
