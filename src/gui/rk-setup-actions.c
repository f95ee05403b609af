#include "gui/rk-setup-actions.h"

#include "engine/rk-checkup.h"
#include "engine/rk-configure.h"
#include "gui/rk-compat.h"
#include "platform/rk-terminal.h"

#include <glib/gi18n.h>

static void
run (RkMainWindow *window, const RkOperation *operation, GVariant *text)
{
  rk_model_run (rk_main_window_get_model (window), operation, NULL,
                text != NULL ? g_variant_dup_string (text, NULL) : NULL);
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

  run (window, &operation, account);
}

static void
ask_consent_cb (GSimpleAction *action, GVariant *id, gpointer window)
{
  rk_compat_ask (rk_main_window_get_top (window), _ ("Close Idle Terminal Clients?"),
                 _ ("The job’s session is open in a terminal that cannot be handed a prompt. "
                    "Rekindle can close such a client when it is idle, and carry on without it. "
                    "The conversation is kept, but a draft that you have not sent is lost."),
                 (RkAnswer[]){ { _ ("Not _Now") },
                               { _ ("N_ever"), "win.consent", g_variant_new_string ("no") },
                               { _ ("_Always Allow"), "win.consent", g_variant_new_string ("yes") },
                               { 0 } });
}

static gboolean
consent_work (RkEngine *engine, gpointer answer, GError **error)
{
  return rk_configure (engine, RK_SETTING_CLOSE_IDLE_CLIENT, answer, error);
}

static void
consent_cb (GSimpleAction *action, GVariant *answer, gpointer window)
{
  static const RkOperation operation = { consent_work, NULL, g_free };

  run (window, &operation, answer);
}

static gboolean
set_proxy_work (RkEngine *engine, gpointer proxy, GError **error)
{
  return rk_configure (engine, RK_SETTING_PROXY, proxy, error);
}

static void
set_proxy_cb (GSimpleAction *action, GVariant *proxy, gpointer window)
{
  static const RkOperation operation = { set_proxy_work, NULL, g_free };

  run (window, &operation, proxy);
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
    { "log-in", log_in_cb, "s" },   { "ask-consent", ask_consent_cb, "s" },
    { "consent", consent_cb, "s" }, { "set-proxy", set_proxy_cb, "s" },
    { "set-alarm", set_alarm_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}
