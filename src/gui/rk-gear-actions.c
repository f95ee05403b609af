#include "gui/rk-gear-actions.h"

#include "engine/rk-accounts.h"
#include "engine/rk-gears.h"
#include "engine/rk-queue.h"
#include "gui/rk-toast.h"

#include <glib/gi18n.h>

static gboolean
set_work (RkEngine *engine, gpointer target, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkAccount *account;
  const char *name;
  char *subject;
  int scope;
  int value;

  g_variant_get (target, "(&si&si)", &name, &scope, &subject, &value);
  account =
      state != NULL ? rk_accounts_choose (state, &(RkChoice){ .account = name }, error) : NULL;
  if (account == NULL)
    return FALSE;
  if (value == RK_GEAR_INHERIT)
    return rk_gears_remove (engine, &(RkGear){ account->agent, scope, subject }, error);
  return (value == RK_GEAR_OFF || rk_queue_prepare_account (engine, name, error))
         && rk_gears_set (engine, &(RkPlace){ name, subject, subject }, scope, value, error);
}

static void
set_done (gpointer window, gpointer target, const GError *error)
{
  int value;

  g_variant_get_child (target, 3, "i", &value);
  if (error != NULL)
    rk_toast_tell (window, error->message);
  else if (value != RK_GEAR_INHERIT)
    rk_toast_tell (window, value == RK_GEAR_ON ? _ ("Automatic resume is switched on")
                                               : _ ("Automatic resume is switched off"));
}

static void
set_cb (GSimpleAction *action, GVariant *target, gpointer window)
{
  static const RkOperation operation = { set_work, set_done, (GDestroyNotify) g_variant_unref };
  int value;

  g_variant_get_child (target, 3, "i", &value);
  if (value == RK_GEAR_ON)
    rk_toast_tell (window, _ ("Checking the network…"));
  rk_model_run (rk_main_window_get_model (window), &operation, window, g_variant_ref (target));
}

void
rk_gear_actions_install (RkMainWindow *window)
{
  g_action_map_add_action_entries (G_ACTION_MAP (window),
                                   &(GActionEntry){ "set-gear", set_cb, "(sisi)" }, 1, window);
}

char *
rk_gear_action_name (const char *account, RkScope scope, const char *subject, RkGearValue value)
{
  g_autoptr (GVariant) target =
      g_variant_ref_sink (g_variant_new ("(sisi)", account, scope, subject, value));

  return g_action_print_detailed_name ("win.set-gear", target);
}

GMenuModel *
rk_gear_menu_new (const RkState *state, const RkSession *session)
{
  const char *labels[][2] = { { _ ("On for One Task"), _ ("Off for One Task") },
                              { _ ("On for This Session"), _ ("Off for This Session") },
                              { _ ("On for This Project"), _ ("Off for This Project") } };
  const RkAccount *account = rk_state_find_account (state, session->account);
  const RkGear *deciding =
      account != NULL ? rk_gears_decide (state->gears, account->agent, session->id, session->folder)
                      : NULL;
  gboolean is_on = deciding != NULL && deciding->value == RK_GEAR_ON;
  g_autoptr (GMenu) section = g_menu_new ();
  GMenu *menu = g_menu_new ();

  /* A gear that is wider than the deciding one would change nothing here. */
  for (RkScope scope = 0;
       scope <= RK_SCOPE_PROJECT && (deciding == NULL || scope <= deciding->scope); scope++)
    {
      const char *subject = scope == RK_SCOPE_PROJECT ? session->folder : session->id;
      g_autofree char *action = subject != NULL
                                    ? rk_gear_action_name (session->account, scope, subject,
                                                           is_on ? RK_GEAR_OFF : RK_GEAR_ON)
                                    : NULL;

      if (action != NULL)
        g_menu_append (section, labels[scope][is_on], action);
    }
  g_menu_append_section (menu, _ ("Automatic Resume"), G_MENU_MODEL (section));
  return G_MENU_MODEL (menu);
}
