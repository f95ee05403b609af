#include "engine/rk-receipt.h"

#include "agents/rk-agent.h"
#include "core/rk-text.h"

#include <glib/gstdio.h>

static char *
get_path (const char *home, const RkAccount *account)
{
  g_autofree char *name = g_strdup_printf ("installed-%s.json", account->name);

  return g_build_filename (home, name, NULL);
}

/* Anything but an empty container would break the file that it is put back into. */
static gboolean
is_blank (const char *path, const char *text)
{
  return g_regex_match_simple (*path == '\0' ? "^\\x{feff}?\\s*(\\{\\s*\\})?\\s*$"
                                             : "^(\\{\\s*\\}|\\[\\s*\\])$",
                               text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);
}

static void
copy_blank (JsonObject *source, const char *path, JsonNode *node, gpointer blanks)
{
  if (json_node_get_value_type (node) == G_TYPE_STRING
      && is_blank (path, json_node_get_string (node)))
    json_object_set_string_member (blanks, path, json_node_get_string (node));
}

gboolean
rk_receipt_exists (const char *home, const RkAccount *account)
{
  g_autofree char *path = get_path (home, account);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

JsonObject *
rk_receipt_load_blanks (const char *home, const RkAccount *account)
{
  g_autofree char *path = get_path (home, account);
  g_autoptr (JsonObject) receipt = rk_json_load (path);
  JsonObject *blanks = json_object_new ();

  if (rk_json_object (receipt, "blanks") != NULL)
    json_object_foreach_member (rk_json_object (receipt, "blanks"), copy_blank, blanks);
  return blanks;
}

gboolean
rk_receipt_save (const char *home, const RkAccount *account, JsonObject *blanks, GError **error)
{
  g_autofree char *path = get_path (home, account);
  g_autoptr (JsonObject) receipt = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), receipt);
  g_autofree char *text = NULL;

  json_object_set_string_member (receipt, "name", account->name);
  json_object_set_string_member (receipt, "agent", account->agent);
  json_object_set_string_member (receipt, "folder", account->folder);
  json_object_set_boolean_member (receipt, "is_home", account->is_home);
  json_object_set_string_member (receipt, "program", account->program);
  json_object_set_object_member (receipt, "blanks", json_object_ref (blanks));
  text = rk_json_to_text (root, TRUE);
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

void
rk_receipt_delete (const char *home, const RkAccount *account)
{
  g_autofree char *path = get_path (home, account);

  g_remove (path);
}

GPtrArray *
rk_receipt_list_accounts (const char *home)
{
  GPtrArray *accounts = g_ptr_array_new_with_free_func ((GDestroyNotify) rk_account_free);
  g_autoptr (GDir) files = g_dir_open (home, 0, NULL);

  for (const char *name; files != NULL && (name = g_dir_read_name (files)) != NULL;)
    {
      g_autofree char *path = g_build_filename (home, name, NULL);
      g_autoptr (JsonObject) receipt =
          g_pattern_match_simple (RK_RECEIPT_PATTERN, name) ? rk_json_load (path) : NULL;
      g_autoptr (RkAccount) account = rk_account_new ();

      rk_text_set (&account->name, rk_json_string (receipt, "name"));
      rk_text_set (&account->agent, rk_json_string (receipt, "agent"));
      rk_text_set (&account->folder, rk_json_string (receipt, "folder"));
      rk_text_set (&account->program, rk_json_string (receipt, "program"));
      account->is_home = rk_json_flag (receipt, "is_home");
      if (account->name != NULL && account->folder != NULL && account->agent != NULL
          && rk_agent_of (account) != NULL)
        g_ptr_array_add (accounts, g_steal_pointer (&account));
    }
  return accounts;
}
