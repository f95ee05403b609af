#pragma once

#include "gui/rk-model.h"

#include <adwaita.h>

#define RK_RESOURCE(name) "/io/github/rekindle/Rekindle/" name

/* Calls @update now, and from then on whenever @model has changed and @widget is in sight. */
void rk_widget_follow (gpointer widget, RkModel *model, GCallback update);

void rk_widget_set_class (gpointer widget, const char *css_class, gboolean has_it);
/* Gives it @css_class, which may be NULL, and none of the others in @family. */
void rk_widget_choose_class (gpointer widget, const char *const *family, const char *css_class);
/* For a screen reader. */
void rk_widget_set_label (gpointer widget, const char *label);
/* Marks a bad entry and says why in @explanation, if that is given. No @message clears both. */
void rk_widget_flag (gpointer widget, GtkLabel *explanation, const char *message);

/* Shows the start of @text on one line, or hides the label if there is none. */
void rk_label_show_line (GtkLabel *label, const char *text);
/* The same with its line breaks, and as much of it as can be laid out at once. */
void rk_label_show_text (GtkLabel *label, const char *text);

/* The agent's title, and the account's name where that tells it from another. */
char *rk_account_get_title (const RkState *state, const RkAccount *account);
/* The titles of all accounts, in the state's order. */
GListModel *rk_accounts_list_titles (const RkState *state);
GStrv rk_accounts_list_names (const RkState *state);
/* For an entry: rk_time_parse() reads it back, in any language. */
char *rk_time_format_for_entry (RkTime time, GTimeZone *zone);
/* A path as typed, where ~ is the home folder. */
char *rk_path_from_typed (const char *typed);

/* A new child of @parent that is nothing but its style, and that the pointer passes through. */
GtkWidget *rk_mark_new (GtkWidget *parent, const char *css_class);
/* For the lines of a grid. */
GdkRGBA rk_widget_get_rule_color (GtkWidget *widget);
void rk_paint_area (GtkSnapshot *snapshot, const GdkRGBA *color, GdkRectangle area);

/* @detailed_name may be NULL. */
void rk_actionable_set (gpointer actionable, const char *detailed_name);
/* Does nothing if @detailed_action is no such name. */
void rk_widget_activate (gpointer widget, const char *detailed_action);
/* Hides it if there is no @label. */
void rk_button_show (GtkButton *button, const char *label, const char *detailed_action);
/* Has the subtitle wrap, where it would crowd out the chosen text. For a list of short strings. */
void rk_combo_row_keep_value_whole (AdwComboRow *row);
/* Else scrolling a page changes each number that passes under the pointer. */
void rk_spin_button_ignore_wheel (GtkSpinButton *button);
/* The detailed name of @action with a string for its target. */
char *rk_action_with (const char *action, const char *target);
