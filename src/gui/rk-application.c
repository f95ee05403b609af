#include "gui/rk-application.h"

#include "config.h"
#include "gui/rk-compat.h"
#include "gui/rk-main-window.h"
#include "gui/rk-widgets.h"
#include "platform/rk-data-folder.h"
#include "platform/rk-process.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

#define START_PATIENCE_MS 1000

struct _RkApplication
{
  AdwApplication parent_instance;

  char *home;
  RkModel *model;
  GError *failure; /* why there is no model */
  gboolean restarts;
};

G_DEFINE_FINAL_TYPE (RkApplication, rk_application, ADW_TYPE_APPLICATION)

static gboolean
start_cb (gpointer data)
{
  RkApplication *self = data;

  if (self->model != NULL)
    rk_model_start (self->model);
  return G_SOURCE_REMOVE;
}

static gboolean
first_frame_cb (GtkWidget *window, GdkFrameClock *clock, gpointer self)
{
  g_idle_add (start_cb, self);
  return G_SOURCE_REMOVE;
}

static GtkWidget *
present_window (RkApplication *self)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (self));

  if (window == NULL && self->model == NULL)
    {
      g_clear_error (&self->failure);
      self->model = rk_model_new (self->home, FALSE, &self->failure);
    }
  if (window == NULL)
    {
      window = GTK_WINDOW (rk_main_window_new (GTK_APPLICATION (self), self->model, self->failure));
      /* The engine's threads would hold up the first frame, but a hidden window never has one. */
      gtk_widget_add_tick_callback (GTK_WIDGET (window), first_frame_cb, self, NULL);
      g_timeout_add (START_PATIENCE_MS, start_cb, self);
    }
  gtk_window_present (window);
  return GTK_WIDGET (window);
}

/* For actions that also come from outside, when there may be no window yet. */
static void
forward_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  g_autofree char *name = g_strconcat ("win.", g_action_get_name (G_ACTION (action)), NULL);
  GtkWidget *window = present_window (self);

  gtk_widget_activate_action (window, "win.end-rehearsal", NULL);
  gtk_widget_activate_action_variant (window, name, target);
}

static void
about_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  rk_compat_show_about (
      present_window (self), "application-name", "Rekindle", "application-icon", RK_APP_ID,
      "version", RK_VERSION, "comments",
      _ ("Looks after the usage windows of Claude Code and Codex: it preheats them, resumes work "
         "that the limit stopped, and delivers delayed messages."),
      NULL);
}

static gboolean
close_window (gpointer self)
{
  GtkWindow *window = gtk_application_get_active_window (self);

  if (window == NULL)
    return G_SOURCE_CONTINUE;
  rk_main_window_close_dialogs (RK_MAIN_WINDOW (window));
  gtk_window_close (window);
  return G_SOURCE_CONTINUE;
}

static void
quit_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  close_window (self);
}

static void
restart_cb (GSimpleAction *action, GVariant *target, gpointer self)
{
  RK_APPLICATION (self)->restarts = TRUE;
  close_window (self);
}

static int
rk_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  RkApplication *self = RK_APPLICATION (application);
  g_autofree char *usual_home = rk_data_folder_get_usual ();
  const char *home = NULL;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("Rekindle %s\n", RK_VERSION);
      return EXIT_SUCCESS;
    }
  g_variant_dict_lookup (options, "home", "^&ay", &home);
  self->home = rk_engine_choose_home (home);

  /* Each store has a window of its own. */
  if (!g_str_equal (self->home, usual_home))
    {
      g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, self->home, -1);
      g_autofree char *id = g_strdup_printf ("%s.Home%.8s", RK_APP_ID, digest);

      g_application_set_application_id (application, id);
      g_application_set_resource_base_path (application, RK_RESOURCE (""));
    }
  return -1;
}

static int
rk_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  g_autoptr (GVariant) job = g_variant_dict_lookup_value (
      g_application_command_line_get_options_dict (command_line), "job", G_VARIANT_TYPE_STRING);

  if (job != NULL)
    g_action_group_activate_action (G_ACTION_GROUP (application), "show-job", job);
  else
    g_application_activate (application);
  return EXIT_SUCCESS;
}

static void
rk_application_activate (GApplication *application)
{
  present_window (RK_APPLICATION (application));
}

static void
rk_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "about", about_cb },           { "quit", quit_cb },
    { "restart", restart_cb },       { "rehearse", forward_cb },
    { "show-job", forward_cb, "s" },
  };
  static const char *const keys[][2] = {
    { "app.quit", "<Control>q" },
    { "window.close", "<Control>w" },
    { "win.undo-key", "<Control>z" },
    { "win.new", "<Control>n" },
    { "win.preferences", "<Control>comma" },
    { "win.shortcuts", "<Control>question" },
    { "win.log", "<Control>l" },
    { "win.check-up", "<Control>k" },
    { "win.refresh", "F5" },
    { "win.page::today", "<Alt>1" },
    { "win.page::schedule", "<Alt>2" },
    { "win.page::queue", "<Alt>3" },
  };

  G_APPLICATION_CLASS (rk_application_parent_class)->startup (application);

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), keys[i][0],
                                           (const char *[]){ keys[i][1], NULL });
  rk_process_on_ending (close_window, application);
}

static void
rk_application_shutdown (GApplication *application)
{
  RkApplication *self = RK_APPLICATION (application);

  if (self->model != NULL)
    rk_model_close (self->model);
  g_clear_object (&self->model);
  g_clear_error (&self->failure);
  G_APPLICATION_CLASS (rk_application_parent_class)->shutdown (application);
}

static void
rk_application_finalize (GObject *object)
{
  g_free (RK_APPLICATION (object)->home);
  G_OBJECT_CLASS (rk_application_parent_class)->finalize (object);
}

static void
rk_application_class_init (RkApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_application_finalize;
  application_class->handle_local_options = rk_application_handle_local_options;
  application_class->command_line = rk_application_command_line;
  application_class->activate = rk_application_activate;
  application_class->startup = rk_application_startup;
  application_class->shutdown = rk_application_shutdown;
}

static void
rk_application_init (RkApplication *self)
{
  static const GOptionEntry options[] = {
    { "home", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Keep the data here, as REKINDLE_HOME does"),
      N_ ("DIR") },
    { "job", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Show this job"), N_ ("ID") },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version") },
    G_OPTION_ENTRY_NULL,
  };

  g_set_application_name ("Rekindle");
  g_application_add_main_option_entries (G_APPLICATION (self), options);
}

GApplication *
rk_application_new (void)
{
  return g_object_new (RK_TYPE_APPLICATION, "application-id", RK_APP_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}

void
rk_application_restart_if_asked (RkApplication *self)
{
  g_autofree char *program = rk_process_get_window_program ();
  g_auto (GStrv) environment = rk_translation_undo (g_get_environ ());
  g_autoptr (GError) error = NULL;

  if (self->restarts
      && !rk_process_become ((const char *[]){ program, "--home", self->home, NULL }, environment,
                             ".", &error))
    g_warning ("%s", error->message);
}
