#include "gui/rk-checkup-dialog.h"

#include "engine/rk-checkup.h"
#include "gui/rk-hook-actions.h"
#include "gui/rk-section.h"
#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkCheckupDialog
{
  RkDialog parent_instance;

  GtkStack *stack;
  RkSection *troubles;
  RkSection *passes;
};

typedef struct
{
  RkFix fix; /* to apply first */
  GError *fix_failure;
  GPtrArray *checks;
} Round;

G_DEFINE_FINAL_TYPE (RkCheckupDialog, rk_checkup_dialog, RK_TYPE_DIALOG)

static void
free_round (gpointer data)
{
  Round *round = data;

  g_clear_error (&round->fix_failure);
  g_clear_pointer (&round->checks, g_ptr_array_unref);
  g_free (round);
}

static gboolean
check_work (RkEngine *engine, gpointer data, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  Round *round = data;

  if (state == NULL)
    return FALSE;
  if (round->fix != RK_FIX_NONE)
    rk_checkup_fix (engine, round->fix, &round->fix_failure);
  round->checks = rk_checkup_run (engine, state->accounts, error);
  return round->checks != NULL;
}

static char *
name_fix (const RkCheck *check)
{
  if (check->fix == RK_FIX_LOGIN)
    return rk_action_with ("win.log-in", check->account);
  if (check->fix == RK_FIX_HOOKS)
    return rk_action_with ("hooks.install", check->account);
  return check->fix == RK_FIX_SETTINGS ? g_strdup ("win.preferences")
                                       : g_strdup_printf ("checkup.run(%d)", check->fix);
}

static void
show_check (RkCheckupDialog *self, const RkCheck *check)
{
  static const char *const icons[] = { "object-select-symbolic", "dialog-warning-symbolic",
                                       "dialog-error-symbolic" };
  static const char *const tones[] = { "success", "warning", "error" };
  const RkState *state = rk_model_get_state (rk_dialog_get_model (self));
  const RkAccount *account =
      check->account != NULL ? rk_state_find_account (state, check->account) : NULL;
  g_autofree char *owner =
      account != NULL ? rk_account_get_title (state, account) : g_strdup (_ ("This machine"));
  g_autofree char *key = g_strjoin (" ", check->name, check->account, NULL);
  g_autofree char *subject = g_strjoin (" · ", owner, rk_check_label (check), NULL);
  g_autofree char *status = g_strjoin ("\n", check->finding, check->cure, NULL);
  g_autofree char *action = name_fix (check);
  RkRow *row = rk_section_add (check->verdict == RK_CHECK_OK ? self->passes : self->troubles, key);

  if (row != NULL)
    rk_row_show (row, &(RkRowContent){ .icon = icons[check->verdict],
                                       .tone = tones[check->verdict],
                                       .subtitle = subject,
                                       .status = status,
                                       .shows_all = TRUE,
                                       .button_label = check->fix != RK_FIX_NONE ? _ ("Fix") : NULL,
                                       .button_action = action });
}

static void
check_done (gpointer owner, gpointer data, const GError *error)
{
  RkCheckupDialog *self = owner;
  Round *round = data;

  rk_section_begin (self->troubles);
  rk_section_begin (self->passes);
  for (guint i = 0; round->checks != NULL && i < round->checks->len; i++)
    show_check (self, round->checks->pdata[i]);
  rk_section_end (self->troubles);
  rk_section_end (self->passes);

  gtk_stack_set_visible_child_name (self->stack, "results");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "checkup.run", TRUE);
  if (error != NULL || round->fix_failure != NULL)
    rk_toast_tell (rk_dialog_get_window (self),
                   (error != NULL ? error : round->fix_failure)->message);
}

static void
run_cb (GtkWidget *widget, const char *action, GVariant *fix)
{
  static const RkOperation operation = { check_work, check_done, free_round };
  Round round = { g_variant_get_int32 (fix) };

  gtk_stack_set_visible_child_name (RK_CHECKUP_DIALOG (widget)->stack, "busy");
  gtk_widget_action_set_enabled (widget, "checkup.run", FALSE);
  rk_model_run (rk_dialog_get_model (widget), &operation, widget, g_memdup2 (&round, sizeof round));
}

static void
hooks_mended_cb (gpointer self, const RkHookNews *news)
{
  if (news->failures != NULL)
    rk_toast_tell (rk_dialog_get_window (self), news->failures);
  if (news->changes != NULL)
    gtk_widget_activate_action (self, "checkup.run", "i", RK_FIX_NONE);
}

static void
rk_checkup_dialog_class_init (RkCheckupDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "checkup.run", "i", run_cb);
  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("checkup-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkCheckupDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, RkCheckupDialog, troubles);
  gtk_widget_class_bind_template_child (widget_class, RkCheckupDialog, passes);
}

static void
rk_checkup_dialog_init (RkCheckupDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_checkup_dialog_present (RkMainWindow *window)
{
  GtkWidget *self = rk_dialog_new (RK_TYPE_CHECKUP_DIALOG, window);

  rk_hook_actions_add (self, rk_dialog_get_model (self), hooks_mended_cb);
  gtk_widget_activate_action (self, "checkup.run", "i", RK_FIX_NONE);
  gtk_window_present (GTK_WINDOW (self));
}
