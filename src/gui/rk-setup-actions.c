#include "gui/rk-setup-actions.h"

#include "engine/rk-checkup.h"
#include "engine/rk-configure.h"
#include "gui/rk-compat.h"
#include "platform/rk-terminal.h"

#include <glib/gi18n.h>

static void
run (RkMainWindow *window, const RkOperation *operation, gpointer data)
{
  rk_model_run (rk_main_window_get_model (window), operation, NULL, data);
}

static gboolean
log_in_work (RkEngine *engine, gpointer account, GError **error)
{
  return rk_terminal_open ((const char *[]){ engine->program, "account", "login", account, "--home",
                                             engine->home, NULL },
                           error);
}

static void
log_in_cb (GSimpleAction *action, GVariant *account, gpointer window)
{
  static const RkOperation operation = { log_in_work, NULL, g_free };

  run (window, &operation, g_variant_dup_string (account, NULL));
}

static void
ask_consent_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  GVariant *no = g_variant_new ("(is)", RK_SETTING_CLOSE_IDLE_CLIENT, "no");
  GVariant *yes = g_variant_new ("(is)", RK_SETTING_CLOSE_IDLE_CLIENT, "yes");

  rk_compat_ask (rk_main_window_get_top (window), _ ("Close Idle Terminal Clients?"),
                 _ ("The job’s session is open in a terminal that cannot be handed a prompt. "
                    "Rekindle can close such a client when it is idle, and carry on without it. "
                    "The conversation is kept, but a draft that you have not sent is lost."),
                 (RkAnswer[]){ { _ ("Not _Now") },
                               { _ ("N_ever"), "win.configure", no },
                               { _ ("_Always Allow"), "win.configure", yes },
                               { 0 } });
}

static gboolean
configure_work (RkEngine *engine, gpointer change, GError **error)
{
  const char *value;
  int setting;

  g_variant_get (change, "(i&s)", &setting, &value);
  return rk_configure (engine, setting, value, error);
}

static void
configure_cb (GSimpleAction *action, GVariant *change, gpointer window)
{
  static const RkOperation operation = { configure_work, NULL, (GDestroyNotify) g_variant_unref };

  run (window, &operation, g_variant_ref (change));
}

static gboolean
set_alarm_work (RkEngine *engine, gpointer data, GError **error)
{
  return rk_checkup_fix (engine, RK_FIX_ALARM, error);
}

static void
set_alarm_cb (GSimpleAction *action, GVariant *target, gpointer window)
{
  static const RkOperation operation = { set_alarm_work };

  run (window, &operation, NULL);
}

void
rk_setup_actions_install (RkMainWindow *window)
{
  static const GActionEntry actions[] = {
    { "log-in", log_in_cb, "s" },
    { "ask-consent", ask_consent_cb, "s" },
    { "configure", configure_cb, "(is)" },
    { "set-alarm", set_alarm_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}
