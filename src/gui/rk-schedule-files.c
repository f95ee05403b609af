#include "gui/rk-schedule-files.h"

#include "engine/rk-schedule.h"
#include "gui/rk-compat.h"
#include "gui/rk-toast.h"
#include "platform/rk-file.h"

#include <glib/gi18n.h>

typedef struct
{
  char *path;
  char *account;
  RkScheduleFile *file;
} Transfer;

static void
free_transfer (gpointer data)
{
  Transfer *transfer = data;

  g_free (transfer->path);
  g_free (transfer->account);
  g_clear_pointer (&transfer->file, rk_schedule_file_free);
  g_free (transfer);
}

static void
run (RkMainWindow *window, const RkOperation *operation, const char *path)
{
  Transfer *transfer = g_new0 (Transfer, 1);

  transfer->path = g_strdup (path);
  transfer->account = g_object_steal_data (G_OBJECT (window), "rk-transfer-account");
  rk_model_run (rk_main_window_get_model (window), operation, window, transfer);
}

static gboolean
import_work (RkEngine *engine, gpointer data, GError **error)
{
  Transfer *transfer = data;
  g_autoptr (GString) text = rk_file_read (transfer->path, RK_SCHEDULE_FILE_LIMIT, error);

  transfer->file = text != NULL ? rk_schedule_file_parse (text->str, text->len, error) : NULL;
  return transfer->file != NULL;
}

static void
offer_proxy (GtkWidget *window, const char *proxy)
{
  g_autoptr (GUri) uri = g_uri_parse (proxy, G_URI_FLAGS_NONE, NULL);
  g_autofree char *address = g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO);
  g_autofree char *body =
      g_strdup_printf (_ ("All of the agents’ traffic would go through %s."), address);

  rk_compat_ask (window, _ ("Use the File’s Proxy?"), body,
                 (RkAnswer[]){ { _ ("_Ignore") },
                               { _ ("_Use Proxy"), "win.configure",
                                 g_variant_new ("(is)", RK_SETTING_PROXY, proxy) },
                               { 0 } });
}

static void
import_done (gpointer window, gpointer data, const GError *error)
{
  Transfer *transfer = data;
  g_autofree char *message = NULL;
  g_autofree char *proxy = NULL;
  RkChange *change;

  if (error != NULL)
    {
      rk_compat_ask (window, _ ("Could Not Import"), error->message,
                     (RkAnswer[]){ { _ ("_Close") }, { 0 } });
      return;
    }
  change = rk_schedule_import (rk_model_get_state (rk_main_window_get_model (window)),
                               transfer->account, transfer->file, FALSE);
  message = g_strdup_printf (ngettext ("%u rule imported", "%u rules imported", change->added->len),
                             change->added->len);
  proxy = g_steal_pointer (&change->proxy);
  rk_toast_change_schedule (window, change, message);
  if (proxy != NULL
      && !rk_settings_is (&rk_model_get_state (rk_main_window_get_model (window))->settings,
                          RK_SETTING_PROXY, proxy))
    offer_proxy (window, proxy);
}

static void
import_chosen_cb (gpointer window, const char *path)
{
  static const RkOperation operation = { import_work, import_done, free_transfer,
                                         .only_reads = TRUE };

  run (window, &operation, path);
}

static gboolean
export_work (RkEngine *engine, gpointer data, GError **error)
{
  Transfer *transfer = data;
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autofree char *text = state != NULL ? rk_schedule_export (state, transfer->account) : NULL;

  /* A proxy's address may hold a password. */
  return text != NULL
         && g_file_set_contents_full (transfer->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                      0600, error);
}

static void
export_done (gpointer window, gpointer data, const GError *error)
{
  rk_toast_tell (window, error != NULL ? error->message : _ ("Schedule exported"));
}

static void
export_chosen_cb (gpointer window, const char *path)
{
  static const RkOperation operation = { export_work, export_done, free_transfer,
                                         .only_reads = TRUE, .keeps_order = TRUE };

  run (window, &operation, path);
}

void
rk_schedule_files_import (RkMainWindow *window, const char *account)
{
  g_object_set_data_full (G_OBJECT (window), "rk-transfer-account", g_strdup (account), g_free);
  rk_compat_choose (window, RK_CHOOSE_FILE, _ ("Import Schedule"), NULL, import_chosen_cb);
}

void
rk_schedule_files_export (RkMainWindow *window, const char *account)
{
  g_object_set_data_full (G_OBJECT (window), "rk-transfer-account", g_strdup (account), g_free);
  rk_compat_choose (window, RK_CHOOSE_NEW_FILE, _ ("Export Schedule"), "schedule.json",
                    export_chosen_cb);
}
