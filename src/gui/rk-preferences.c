#include "gui/rk-preferences.h"

#include "agents/rk-agent.h"
#include "engine/rk-push.h"
#include "gui/rk-account-list.h"
#include "gui/rk-gear-list.h"
#include "gui/rk-hook-list.h"
#include "gui/rk-setting-row.h"
#include "gui/rk-toast.h"
#include "gui/rk-widgets.h"
#include "platform/rk-scheduler.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

struct _RkPreferences
{
  RkDialog parent_instance;

  AdwViewStack *pages;
  RkGearList *gears;
  AdwPreferencesGroup *absence;
  AdwPreferencesGroup *preheats;
  AdwPreferencesGroup *language;
  GtkWidget *restart;
  AdwPreferencesGroup *defaults;
  AdwPreferencesGroup *bounds;
  AdwPreferencesPage *agents;
  AdwPreferencesGroup *desktop;
  AdwPreferencesGroup *push;
  GtkWidget *push_test;

  GHashTable *filled; /* of pages */
};

G_DEFINE_FINAL_TYPE (RkPreferences, rk_preferences, RK_TYPE_DIALOG)

static void
add (RkPreferences *self, AdwPreferencesGroup *group, RkSetting setting, const char *title,
     const RkOption *options)
{
  adw_preferences_group_add (
      group, rk_setting_row_new (rk_dialog_get_model (self), setting, title, options));
}

static void
add_option (GArray *options, const char *value, const char *label)
{
  g_array_append_vals (options, &(RkOption){ value, label }, 1);
}

static void
offer_restart (RkPreferences *self)
{
  const RkSettings *settings = &rk_model_get_state (rk_dialog_get_model (self))->settings;

  gtk_widget_set_visible (self->restart,
                          rk_translation_resolve (rk_settings_get (settings, RK_SETTING_LANGUAGE))
                              != rk_translation_get_language ());
}

static void
fill_language (RkPreferences *self)
{
  g_autoptr (GArray) languages = g_array_new (TRUE, TRUE, sizeof (RkOption));

  add_option (languages, RK_LANGUAGE_OF_SYSTEM, N_ ("Follow the system"));
  for (const RkLanguage *language = rk_languages; language->code != NULL; language++)
    add_option (languages, language->code, language->name);
  add (self, self->language, RK_SETTING_LANGUAGE, _ ("Language"), (RkOption *) languages->data);
  rk_widget_follow (self, rk_dialog_get_model (self), G_CALLBACK (offer_restart));
}

static void
fill_general (RkPreferences *self)
{
  g_autoptr (GArray) schedulers = g_array_new (TRUE, TRUE, sizeof (RkOption));

  add_option (schedulers, "auto", N_ ("Automatic"));
  for (const RkScheduler *const *scheduler = rk_schedulers; *scheduler != NULL; scheduler++)
    add_option (schedulers, (*scheduler)->name, NULL);
  add_option (schedulers, "none", N_ ("No scheduler"));

  rk_gear_list_set_model (self->gears, rk_dialog_get_model (self));
  add (self, self->absence, RK_SETTING_PAUSE_MARGIN, _ ("Pause Before the Limit"), NULL);
  add (self, self->absence, RK_SETTING_SCHEDULER, _ ("Scheduler"), (RkOption *) schedulers->data);
  add (self, self->absence, RK_SETTING_WAKE, _ ("Wake from Sleep"),
       (RkOption[]){ { "mains", N_ ("On mains") },
                     { "always", N_ ("Always") },
                     { "never", N_ ("Never") },
                     { 0 } });
  add (self, self->absence, RK_SETTING_CLOSE_IDLE_CLIENT, _ ("Close Idle Clients"),
       (RkOption[]){
           { "ask", N_ ("Ask") }, { "yes", N_ ("Always") }, { "no", N_ ("Never") }, { 0 } });

  add (self, self->preheats, RK_SETTING_GRACE_MINUTES, _ ("Grace in Minutes"), NULL);
  fill_language (self);
}

static void
add_modes (RkPreferences *self, const RkAgent *agent)
{
  g_autoptr (GArray) modes = g_array_new (TRUE, TRUE, sizeof (RkOption));
  /* Translators: the placeholder is an agent, such as Codex. */
  g_autofree char *title = g_strdup_printf (_ ("Mode for %s"), agent->title);

  for (const char *const *mode = agent->modes; *mode != NULL; mode++)
    add_option (modes, *mode, NULL);
  add (self, self->defaults, agent->mode_setting, title, (RkOption *) modes->data);
}

static void
fill_jobs (RkPreferences *self)
{
  add (self, self->defaults, RK_SETTING_LEGS, _ ("Legs"), NULL);
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    add_modes (self, *agent);
  add (self, self->defaults, RK_SETTING_FALLBACK_MODEL,
       _ ("Model to switch to at a model’s weekly limit"), NULL);
  add (self, self->defaults, RK_SETTING_ON_MODEL_LIMIT, _ ("With No Such Model"),
       (RkOption[]){ { "wait", N_ ("Wait") }, { "stop", N_ ("Stop") }, { 0 } });
  add (self, self->defaults, RK_SETTING_CONTINUE_PROMPT,
       rk_setting_summary (RK_SETTING_CONTINUE_PROMPT), NULL);

  add (self, self->bounds, RK_SETTING_CREDIT_CEILING, _ ("Credit Ceiling"), NULL);
  add (self, self->bounds, RK_SETTING_RESERVE_FROM, _ ("Weekly Reserve"), NULL);
  add (self, self->bounds, RK_SETTING_LEG_MINUTES, _ ("Minutes a Leg"), NULL);
  add (self, self->bounds, RK_SETTING_RETRIES, _ ("Retries"), NULL);
  add (self, self->bounds, RK_SETTING_RUNS_PER_ACCOUNT, _ ("Runs per Account"), NULL);
  add (self, self->bounds, RK_SETTING_RUNS_PER_FOLDER, _ ("Runs per Folder"), NULL);
}

static void
fill_agents (RkPreferences *self)
{
  AdwPreferencesGroup *programs =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Programs"), "description",
                    _ ("Give a path only for one that is not found"), NULL);
  AdwPreferencesGroup *network =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Network"), NULL);

  adw_preferences_page_add (self->agents, rk_account_list_new (rk_dialog_get_model (self)));
  adw_preferences_page_add (self->agents, rk_hook_list_new (rk_dialog_get_model (self)));
  adw_preferences_page_add (self->agents, programs);
  adw_preferences_page_add (self->agents, network);
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    {
      g_autofree char *key = g_strconcat ((*agent)->name, ".path", NULL);
      RkSetting setting;

      if (rk_setting_find (key, &setting, NULL))
        add (self, programs, setting, (*agent)->title, NULL);
    }
  add (self, network, RK_SETTING_PROXY, rk_setting_summary (RK_SETTING_PROXY), NULL);
}

static void
fill_alerts (RkPreferences *self)
{
  static const RkOption on_or_off[] = { { "yes" }, { "no" }, { 0 } };

  add (self, self->desktop, RK_SETTING_NOTIFICATIONS, _ ("Notifications"), on_or_off);
  add (self, self->desktop, RK_SETTING_PACE_WARNING, _ ("Pace Warning"), on_or_off);
  add (self, self->push, RK_SETTING_PUSH_URL, _ ("Address, such as https://ntfy.sh/my-topic"),
       NULL);
  add (self, self->push, RK_SETTING_PUSH_FORMAT, _ ("Format"),
       (RkOption[]){ { "ntfy" }, { "webhook", N_ ("Webhook") }, { 0 } });
  add (self, self->push, RK_SETTING_PUSH_TEXT, _ ("Include Text"), on_or_off);
}

static gboolean
test_push_work (RkEngine *engine, gpointer data, GError **error)
{
  return rk_push_test (engine, error);
}

static void
test_push_done (gpointer owner, gpointer data, const GError *error)
{
  RkPreferences *self = owner;

  if (self->filled == NULL)
    return;
  gtk_widget_set_sensitive (self->push_test, TRUE);
  rk_toast_tell (rk_dialog_get_window (self),
                 error != NULL ? error->message : _ ("The test message was sent."));
}

static void
test_push_cb (RkPreferences *self)
{
  static const RkOperation operation = { test_push_work, test_push_done, g_free };

  gtk_widget_set_sensitive (self->push_test, FALSE);
  rk_model_run (rk_dialog_get_model (self), &operation, self, NULL);
}

/* A page is filled when it is first shown. */
static void
fill_cb (RkPreferences *self)
{
  const char *name =
      self->filled != NULL ? adw_view_stack_get_visible_child_name (self->pages) : NULL;

  if (name == NULL || gtk_widget_in_destruction (GTK_WIDGET (self))
      || !g_hash_table_add (self->filled, adw_view_stack_get_visible_child (self->pages)))
    return;
  if (g_str_equal (name, "general"))
    fill_general (self);
  else if (g_str_equal (name, "jobs"))
    fill_jobs (self);
  else if (g_str_equal (name, "alerts"))
    fill_alerts (self);
  else
    fill_agents (self);
}

static void
rk_preferences_dispose (GObject *object)
{
  g_clear_pointer (&RK_PREFERENCES (object)->filled, g_hash_table_unref);
  G_OBJECT_CLASS (rk_preferences_parent_class)->dispose (object);
}

static void
rk_preferences_class_init (RkPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = rk_preferences_dispose;
  g_type_ensure (RK_TYPE_GEAR_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("preferences.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, pages);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, gears);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, absence);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, preheats);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, language);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, restart);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, defaults);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, bounds);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, agents);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, desktop);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, push);
  gtk_widget_class_bind_template_child (widget_class, RkPreferences, push_test);
  gtk_widget_class_bind_template_callback (widget_class, fill_cb);
  gtk_widget_class_bind_template_callback (widget_class, test_push_cb);
}

static void
rk_preferences_init (RkPreferences *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_preferences_present (RkMainWindow *window)
{
  RkPreferences *self = rk_dialog_new (RK_TYPE_PREFERENCES, window);

  gtk_widget_insert_action_group (GTK_WIDGET (self), "app",
                                  G_ACTION_GROUP (g_application_get_default ()));
  self->filled = g_hash_table_new (NULL, NULL);
  fill_cb (self);
  gtk_window_present (GTK_WINDOW (self));
}
