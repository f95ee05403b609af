#include "gui/rk-gear-list.h"

#include "agents/rk-agent.h"
#include "core/rk-format.h"
#include "gui/rk-compat.h"
#include "gui/rk-gear-actions.h"
#include "gui/rk-section.h"
#include "gui/rk-widgets.h"

#include <glib/gi18n.h>

struct _RkGearList
{
  AdwPreferencesGroup parent_instance;

  RkSection *gears;

  RkModel *model;
};

G_DEFINE_FINAL_TYPE (RkGearList, rk_gear_list, ADW_TYPE_PREFERENCES_GROUP)

static const RkAccount *
find_account (const RkState *state, const RkAgent *agent)
{
  for (guint i = 0; i < state->accounts->len; i++)
    if (rk_agent_of (state->accounts->pdata[i]) == agent)
      return state->accounts->pdata[i];
  return NULL;
}

static char *
describe_subject (const RkGear *gear)
{
  if (gear->scope == RK_SCOPE_ALL)
    return g_strdup (_ ("All projects"));
  if (gear->scope == RK_SCOPE_PROJECT)
    return rk_format_folder (gear->subject);
  /* Translators: the placeholder is the start of a session's id. */
  return g_strdup_printf (gear->scope == RK_SCOPE_TASK ? _ ("One task of session %.8s")
                                                       : _ ("Session %.8s"),
                          gear->subject);
}

static void
show_gear (RkGearList *self, const RkAccount *account, const RkGear *gear)
{
  gboolean is_on = gear->value == RK_GEAR_ON;
  g_autofree char *key = g_strdup_printf ("%s %d %s", account->agent, gear->scope, gear->subject);
  g_autofree char *title = describe_subject (gear);
  g_autofree char *subtitle =
      g_strjoin (" · ", rk_agent_of (account)->title,
                 rk_gear_value_label (is_on ? RK_GEAR_ON : RK_GEAR_OFF), NULL);
  g_autofree char *toggle = rk_gear_action_name (account->name, gear->scope, gear->subject,
                                                 is_on ? RK_GEAR_OFF : RK_GEAR_ON);
  g_autofree char *lift =
      rk_gear_action_name (account->name, gear->scope, gear->subject, RK_GEAR_INHERIT);
  g_autoptr (GMenu) menu = g_menu_new ();
  RkRow *row = rk_section_add (self->gears, key);

  g_menu_append (menu, _ ("Remove"), lift);
  if (row != NULL)
    rk_row_show (
        row, &(RkRowContent){ .icon = is_on ? "media-playback-start-symbolic"
                                            : "media-playback-pause-symbolic",
                              .tone = is_on ? "success" : "dim-label",
                              .title = title,
                              .subtitle = subtitle,
                              .button_label = is_on ? _ ("Switch Off") : _ ("Switch On"),
                              .button_action = toggle,
                              .menu = gear->scope != RK_SCOPE_ALL ? G_MENU_MODEL (menu) : NULL });
}

static void
update (RkGearList *self)
{
  const RkState *state = rk_model_get_state (self->model);

  rk_section_begin (self->gears);
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    {
      const RkAccount *account = find_account (state, *agent);
      const RkGear *all = rk_gears_find (state->gears, (*agent)->name, RK_SCOPE_ALL, NULL, NULL);

      if (account != NULL)
        show_gear (self, account,
                   all != NULL ? all : &(RkGear){ .scope = RK_SCOPE_ALL, .subject = (char *) "" });
      for (guint i = 0; account != NULL && i < state->gears->len; i++)
        if (state->gears->pdata[i] != all
            && g_str_equal (((RkGear *) state->gears->pdata[i])->agent, account->agent))
          show_gear (self, account, state->gears->pdata[i]);
    }
  rk_section_end (self->gears);
}

/* A project is added to make an exception, so it gets what the others do not have. */
static void
project_chosen_cb (gpointer self, const char *folder)
{
  const RkState *state = rk_model_get_state (RK_GEAR_LIST (self)->model);

  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    {
      const RkAccount *account = find_account (state, *agent);
      const RkGear *wider = rk_gears_decide (state->gears, (*agent)->name, NULL, folder);
      g_autofree char *action =
          account != NULL ? rk_gear_action_name (
              account->name, RK_SCOPE_PROJECT, folder,
              wider != NULL && wider->value == RK_GEAR_ON ? RK_GEAR_OFF : RK_GEAR_ON)
                          : NULL;

      if (action != NULL)
        rk_widget_activate (self, action);
    }
}

static void
add_project_cb (RkGearList *self)
{
  rk_compat_choose (self, RK_CHOOSE_FOLDER, _ ("Project"), NULL, project_chosen_cb);
}

static void
rk_gear_list_finalize (GObject *object)
{
  g_clear_object (&RK_GEAR_LIST (object)->model);
  G_OBJECT_CLASS (rk_gear_list_parent_class)->finalize (object);
}

static void
rk_gear_list_class_init (RkGearListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = rk_gear_list_finalize;
  g_type_ensure (RK_TYPE_SECTION);
  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("gear-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkGearList, gears);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, add_project_cb);
}

static void
rk_gear_list_init (RkGearList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
rk_gear_list_set_model (RkGearList *self, RkModel *model)
{
  self->model = g_object_ref (model);
  rk_widget_follow (self, model, G_CALLBACK (update));
}
