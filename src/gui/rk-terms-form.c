#include "gui/rk-terms-form.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "core/rk-time-parse.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

/* As the template lists them. */
enum
{
  WHEN_QUOTA,
  WHEN_NEXT_WINDOW,
  WHEN_TIME,
};

enum
{
  AT_LIMIT_WAIT,
  AT_LIMIT_SWITCH,
  AT_LIMIT_STOP,
};

struct _RkTermsForm
{
  GtkBox parent_instance;

  AdwComboRow *when;
  GtkEditable *time;
  GtkLabel *time_problem;
  GtkSpinButton *legs;
  GtkEditable *until;
  GtkLabel *until_problem;
  AdwComboRow *hold;
  GtkSwitch *reserve;
  AdwComboRow *mode;
  AdwComboRow *at_limit;
  GtkEditable *fallback;
  GtkLabel *fallback_problem;
  GtkWidget *paid_row;
  GtkSwitch *paid;

  const RkAgent *agent;
  gboolean has_own_time; /* The user has changed it. */
  gboolean has_own_until;
  RkTime job_time;

  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (RkTermsForm, rk_terms_form, GTK_TYPE_BOX)

static guint changed_signal;

static void
changed_cb (RkTermsForm *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->time),
                          adw_combo_row_get_selected (self->when) == WHEN_TIME);
  gtk_widget_set_visible (GTK_WIDGET (self->fallback),
                          adw_combo_row_get_selected (self->at_limit) == AT_LIMIT_SWITCH);
  if (!self->is_filling)
    g_signal_emit (self, changed_signal, 0);
}

static void
time_changed_cb (RkTermsForm *self)
{
  self->has_own_time |= !self->is_filling;
  changed_cb (self);
}

static void
until_changed_cb (RkTermsForm *self)
{
  self->has_own_until |= !self->is_filling;
  changed_cb (self);
}

static gboolean
report (GtkEditable *entry, GtkLabel *problem, const GError *error, gboolean is_final)
{
  rk_widget_flag (entry, problem,
                  error != NULL && (is_final || *gtk_editable_get_text (entry) != '\0')
                      ? error->message
                      : NULL);
  if (error != NULL && is_final)
    gtk_widget_grab_focus (GTK_WIDGET (entry));
  return error == NULL;
}

static gboolean
read_time (RkTermsForm *self, RkDraft *draft, gboolean is_final)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autoptr (GError) error = NULL;

  draft->keeps_time = !self->has_own_time;
  if (draft->keeps_time)
    return TRUE;
  draft->next_window = adw_combo_row_get_selected (self->when) == WHEN_NEXT_WINDOW;
  if (adw_combo_row_get_selected (self->when) == WHEN_TIME)
    rk_time_parse (gtk_editable_get_text (self->time), rk_time_now (), zone, RK_PARSE_DEFAULT,
                   &draft->at, &error);
  return report (self->time, self->time_problem, error, is_final);
}

static gboolean
read_until (RkTermsForm *self, RkDraft *draft, gboolean is_final)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->until)));
  g_autoptr (GError) error = NULL;

  draft->keeps_until = !self->has_own_until;
  if (self->has_own_until && *text != '\0')
    rk_terms_parse_until (text, rk_time_now (), draft->keeps_time ? self->job_time : draft->at,
                          zone, &draft->until, &error);
  return report (self->until, self->until_problem, error, is_final);
}

static gboolean
read_fallback (RkTermsForm *self, RkDraft *draft, gboolean is_final)
{
  g_autoptr (GError) error = NULL;

  draft->stop_at_model_limit = adw_combo_row_get_selected (self->at_limit) == AT_LIMIT_STOP;
  if (adw_combo_row_get_selected (self->at_limit) == AT_LIMIT_SWITCH)
    draft->fallback_model = rk_setting_parse (RK_SETTING_FALLBACK_MODEL,
                                              gtk_editable_get_text (self->fallback), &error);
  if (g_strcmp0 (draft->fallback_model, "") == 0)
    rk_reject (&error, _ ("Name the model to switch to."));
  return report (self->fallback, self->fallback_problem, error, is_final);
}

static void
rk_terms_form_class_init (RkTermsFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  changed_signal = g_signal_new ("changed", RK_TYPE_TERMS_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("terms-form.ui"));

  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, when);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, time);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, time_problem);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, legs);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, until);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, until_problem);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, hold);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, reserve);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, mode);

  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, at_limit);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, fallback);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, fallback_problem);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, paid_row);
  gtk_widget_class_bind_template_child (widget_class, RkTermsForm, paid);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, time_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, until_changed_cb);
}

static void
rk_terms_form_init (RkTermsForm *self)
{
  int least;
  int most;

  self->is_filling = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  rk_combo_row_keep_value_whole (self->hold);
  rk_setting_get_range (RK_SETTING_LEGS, &least, &most);
  gtk_spin_button_set_range (self->legs, least, most);
  rk_spin_button_ignore_wheel (self->legs);
  self->is_filling = FALSE;
}

void
rk_terms_form_fill (RkTermsForm *self, const RkState *state, const RkJob *job)
{
  g_autofree char *time =
      job->not_before > state->now ? rk_time_format_for_entry (job->not_before, state->zone) : NULL;
  g_autofree char *until =
      job->until > state->now ? rk_time_format_for_entry (job->until, state->zone) : NULL;
  GtkWidget *fixed_in_run[] = { GTK_WIDGET (self->when),     GTK_WIDGET (self->time),
                                GTK_WIDGET (self->mode),     GTK_WIDGET (self->at_limit),
                                GTK_WIDGET (self->fallback), self->paid_row };

  self->is_filling = TRUE;
  adw_combo_row_set_selected (self->when, time != NULL ? WHEN_TIME : WHEN_QUOTA);
  gtk_editable_set_text (self->time, time != NULL ? time : "");
  self->job_time = job->not_before;
  gtk_editable_set_text (self->until, until != NULL ? until : "");
  adw_combo_row_set_selected (self->hold, job->hold);
  gtk_switch_set_active (self->reserve, job->uses_reserve);
  gtk_spin_button_set_value (self->legs, job->legs);
  adw_combo_row_set_selected (self->at_limit, !rk_text_is_empty (job->fallback_model)
                                                  ? AT_LIMIT_SWITCH
                                              : job->stop_at_model_limit ? AT_LIMIT_STOP
                                                                         : AT_LIMIT_WAIT);
  gtk_editable_set_text (self->fallback, job->fallback_model != NULL ? job->fallback_model : "");
  gtk_switch_set_active (self->paid, job->allow_paid);
  for (gsize i = 0; i < G_N_ELEMENTS (fixed_in_run); i++)
    gtk_widget_set_sensitive (fixed_in_run[i], job->state != RK_JOB_RUNNING);
  self->is_filling = FALSE;
}

void
rk_terms_form_set_modes (RkTermsForm *self, const RkAgent *agent, const char *own_mode,
                         const char *named_mode)
{
  g_autoptr (GtkStringList) modes = gtk_string_list_new (NULL);
  guint chosen = self->agent != NULL ? adw_combo_row_get_selected (self->mode) : 0;

  /* A mode that the user chose stays. If this agent lacks it, its narrowest takes its place. */
  if (chosen > 0)
    named_mode = agent == self->agent ? agent->modes[chosen - 1] : agent->modes[0];
  /* Translators: the placeholder is a permission mode. */
  gtk_string_list_take (modes,
                        g_strdup_printf (_ ("As it is (%s)"), own_mode != NULL ? own_mode : "?"));
  gtk_string_list_splice (modes, 1, 0, agent->modes);
  self->agent = agent;
  self->is_filling = TRUE;
  adw_combo_row_set_model (self->mode, G_LIST_MODEL (modes));
  adw_combo_row_set_selected (
      self->mode, named_mode != NULL ? rk_text_index (agent->modes, named_mode) + 1 : 0);
  self->is_filling = FALSE;
}

gboolean
rk_terms_form_read (RkTermsForm *self, RkDraft *draft, gboolean is_final)
{
  guint mode = adw_combo_row_get_selected (self->mode);
  gboolean has_fallback = read_fallback (self, draft, is_final);

  if (is_final)
    gtk_spin_button_update (self->legs);
  draft->legs = gtk_spin_button_get_value_as_int (self->legs);
  draft->mode = mode > 0 ? g_strdup (self->agent->modes[mode - 1]) : NULL;
  draft->allow_paid = gtk_switch_get_active (self->paid);
  draft->hold = adw_combo_row_get_selected (self->hold);
  draft->uses_reserve = gtk_switch_get_active (self->reserve);
  return read_time (self, draft, is_final) && read_until (self, draft, is_final) && has_fallback;
}
