#pragma once

#include <adwaita.h>

/* All that differs between the oldest GTK and libadwaita that we support, and the newest. */

typedef struct
{
  const char *label;
  const char *action; /* activated on the parent with @target, unless it is NULL */
  GVariant *target;
  gboolean is_destructive;
} RkAnswer;

/* The first answer is also that of Escape. The list ends with an empty one. */
void rk_compat_ask (GtkWidget *parent, const char *heading, const char *body,
                    const RkAnswer *answers);

/* Takes the properties that both kinds of about dialog have. */
void rk_compat_show_about (GtkWidget *parent, const char *first_property,
                           ...) G_GNUC_NULL_TERMINATED;

/* Those two kinds, where they lie inside @window and would take its request to close. */
void rk_compat_close_dialogs (AdwApplicationWindow *window);

typedef enum
{
  RK_CHOOSE_FILE,
  RK_CHOOSE_NEW_FILE,
  RK_CHOOSE_FOLDER,
} RkChooserKind;

typedef void (*RkChosenFunc) (gpointer widget, const char *path);

/* Calls @func if the user chooses something while @widget is still in a window. */
void rk_compat_choose (gpointer widget, RkChooserKind kind, const char *title,
                       const char *suggested_name, RkChosenFunc func);

GdkRGBA rk_compat_get_color (GtkWidget *widget);
/* Has a screen reader say @message, where GTK can do that. */
void rk_compat_announce (GtkWidget *widget, const char *message);
