#include "gui/rk-session-picker.h"

#include "core/rk-format.h"
#include "engine/rk-sessions.h"
#include "gui/rk-compat.h"
#include "gui/rk-gear-actions.h"
#include "gui/rk-job-view.h"
#include "gui/rk-search.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

#define FOLDERS_OFFERED 3

struct _RkSessionPicker
{
  GtkBox parent_instance;

  GtkEditable *search;
  GtkWidget *spinner;
  GtkLabel *nothing;
  RkSection *session_list;
  RkSection *folder_list;

  RkModel *model;
  GPtrArray *sessions;
  char *first_action;
};

G_DEFINE_FINAL_TYPE (RkSessionPicker, rk_session_picker, GTK_TYPE_BOX)

static guint picked_signal;

static void
offer (RkSessionPicker *self, RkRow *row, const RkRowContent *content)
{
  if (self->first_action == NULL)
    self->first_action = g_strdup (content->action);
  rk_row_show (row, content);
}

static void
show_session (RkSessionPicker *self, RkRow *row, const RkSession *session, guint index)
{
  const RkState *state = rk_model_get_state (self->model);
  gboolean is_stopped = rk_session_is_stopped (session);
  g_autofree char *subtitle = rk_session_describe (state, session);
  g_autofree char *time = rk_time_format (session->last_turn_at, state->now, state->zone);
  g_autofree char *status =
      g_strdup_printf (is_stopped ? _ ("Stopped at %s") : _ ("Last used %s"), time);
  g_autofree char *action = g_strdup_printf ("picker.session(%u)", index);
  g_autoptr (GMenuModel) menu = rk_gear_menu_new (state, session);

  offer (self, row,
         &(RkRowContent){ .icon = is_stopped ? "media-playback-pause-symbolic"
                                             : "utilities-terminal-symbolic",
                          .tone = is_stopped ? "warning" : NULL,
                          .title = rk_session_get_title (session),
                          .subtitle = subtitle,
                          .status = status,
                          .menu = menu,
                          .action = action });
}

static void
add_folder (RkSessionPicker *self, GHashTable *seen, const char *folder)
{
  if (folder != NULL && g_hash_table_size (seen) < FOLDERS_OFFERED
      && g_hash_table_add (seen, g_strdup (folder)))
    {
      g_autofree char *title = rk_format_folder (folder);
      g_autofree char *action = rk_action_with ("picker.folder", folder);

      offer (self, rk_section_add (self->folder_list, folder),
             &(RkRowContent){ .icon = "folder-symbolic", .title = title, .action = action });
    }
}

static void
update (RkSessionPicker *self)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *typed_path = rk_path_from_typed (gtk_editable_get_text (self->search));
  g_auto (GStrv) words = rk_search_split (gtk_editable_get_text (self->search));
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  g_clear_pointer (&self->first_action, g_free);
  rk_section_begin (self->session_list);
  for (guint i = 0; self->sessions != NULL && i < self->sessions->len; i++)
    {
      RkSession *session = self->sessions->pdata[i];
      g_autofree char *folder = rk_format_folder (session->folder);
      RkRow *row;

      if (!rk_search_matches (words,
                              (const char *[]){ rk_session_get_title (session), folder, session->id,
                                                session->account, session->folder, NULL }))
        continue;
      g_ptr_array_add (found, session);
      row = rk_section_add (self->session_list, session->transcript);
      if (row != NULL)
        show_session (self, row, session, i);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->nothing),
                          !rk_section_end (self->session_list) && self->sessions != NULL);

  rk_section_begin (self->folder_list);
  if (g_path_is_absolute (typed_path))
    add_folder (self, folders, typed_path);
  for (guint i = 0; i < found->len; i++)
    add_folder (self, folders, ((RkSession *) found->pdata[i])->folder);
  rk_row_show (rk_section_add (self->folder_list, ""),
               &(RkRowContent){ .icon = "folder-open-symbolic",
                                .title = _ ("Choose a Folder…"),
                                .action = "picker.choose" });
  rk_section_end (self->folder_list);
}

static void
search_activated_cb (RkSessionPicker *self)
{
  update (self);
  if (self->first_action != NULL)
    rk_widget_activate (self, self->first_action);
}

static gboolean
list_work (RkEngine *engine, gpointer sessions, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  GPtrArray *found =
      state != NULL ? rk_sessions_list (engine, state, &(RkChoice){ 0 }, NULL, 0, error) : NULL;

  if (found != NULL)
    g_ptr_array_extend_and_steal (sessions, found);
  return found != NULL;
}

static void
list_done (gpointer owner, gpointer sessions, const GError *error)
{
  RkSessionPicker *self = owner;

  self->sessions = g_ptr_array_ref (sessions);
  if (error != NULL)
    gtk_label_set_text (self->nothing, error->message);
  gtk_widget_set_visible (self->spinner, FALSE);
  update (self);
}

static void
session_cb (GtkWidget *widget, const char *action, GVariant *index)
{
  g_signal_emit (widget, picked_signal, 0,
                 RK_SESSION_PICKER (widget)->sessions->pdata[g_variant_get_int32 (index)], NULL);
}

static void
folder_chosen_cb (gpointer self, const char *folder)
{
  g_signal_emit (self, picked_signal, 0, NULL, folder);
}

static void
folder_cb (GtkWidget *widget, const char *action, GVariant *folder)
{
  folder_chosen_cb (widget, g_variant_get_string (folder, NULL));
}

static void
choose_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  rk_compat_choose (widget, RK_CHOOSE_FOLDER, _ ("Folder of the New Session"), NULL,
                    folder_chosen_cb);
}

static gboolean
rk_session_picker_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (RK_SESSION_PICKER (widget)->search));
}

static void
rk_session_picker_finalize (GObject *object)
{
  RkSessionPicker *self = RK_SESSION_PICKER (object);

  g_clear_object (&self->model);
  g_clear_pointer (&self->sessions, g_ptr_array_unref);
  g_free (self->first_action);
  G_OBJECT_CLASS (rk_session_picker_parent_class)->finalize (object);
}

static void
rk_session_picker_class_init (RkSessionPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_session_picker_finalize;
  widget_class->grab_focus = rk_session_picker_grab_focus;
  picked_signal = g_signal_new ("picked", RK_TYPE_SESSION_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_STRING);
  gtk_widget_class_install_action (widget_class, "picker.session", "i", session_cb);
  gtk_widget_class_install_action (widget_class, "picker.folder", "s", folder_cb);
  gtk_widget_class_install_action (widget_class, "picker.choose", NULL, choose_cb);

  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("session-picker.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkSessionPicker, search);
  gtk_widget_class_bind_template_child (widget_class, RkSessionPicker, spinner);
  gtk_widget_class_bind_template_child (widget_class, RkSessionPicker, nothing);
  gtk_widget_class_bind_template_child (widget_class, RkSessionPicker, session_list);
  gtk_widget_class_bind_template_child (widget_class, RkSessionPicker, folder_list);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, search_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, rk_search_stop);
}

static void
rk_session_picker_init (RkSessionPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_session_picker_set_model (RkSessionPicker *self, RkModel *model)
{
  static const RkOperation operation = { list_work, list_done, (GDestroyNotify) g_ptr_array_unref,
                                         .only_reads = TRUE };

  self->model = g_object_ref (model);
  rk_widget_follow (self, model, G_CALLBACK (update));
  rk_model_run (model, &operation, self,
                g_ptr_array_new_with_free_func ((GDestroyNotify) rk_session_free));
}
