/* A resumed thread does not always keep its sandbox, and takes the details of a workspace from
 * today's configuration, which may be wider. So each is read from the rollout and given again. */

#include "agents/codex/rk-codex-private.h"

#include "agents/codex/rk-codex.h"
#include "core/rk-text.h"

#define WORKSPACE_WRITE "workspace-write"

typedef struct
{
  GString *roots; /* the items of a TOML array */
  gboolean has_network;
  gboolean has_slash_tmp;
  gboolean has_tmpdir;
} Workspace;

static void
add_root (Workspace *workspace, const char *root)
{
  g_autofree char *quoted = root != NULL ? rk_json_quote (root) : NULL;

  if (quoted != NULL)
    g_string_append_printf (workspace->roots, "%s,", quoted);
}

static void
read_profile (JsonObject *settings, Workspace *workspace)
{
  JsonArray *entries = rk_json_array (settings, "permission_profile.file_system.entries");

  workspace->has_network = rk_json_is (settings, "permission_profile.network", "enabled");
  for (guint i = 0; i < rk_json_length (entries); i++)
    {
      JsonObject *entry = rk_json_element (entries, i);

      if (!rk_json_is (entry, "access", "write"))
        continue;
      workspace->has_slash_tmp |= rk_json_is (entry, "path.value.kind", "slash_tmp");
      workspace->has_tmpdir |= rk_json_is (entry, "path.value.kind", "tmpdir");
      if (!rk_json_is (entry, "path.path", rk_json_string (settings, "cwd")))
        add_root (workspace, rk_json_string (entry, "path.path"));
    }
}

/* All that older versions record. */
static void
read_policy (JsonObject *policy, Workspace *workspace)
{
  JsonArray *roots = rk_json_array (policy, "writable_roots");

  workspace->has_network = rk_json_flag (policy, "network_access");
  workspace->has_slash_tmp = !rk_json_flag (policy, "exclude_slash_tmp");
  workspace->has_tmpdir = !rk_json_flag (policy, "exclude_tmpdir_env_var");
  for (guint i = 0; i < rk_json_length (roots); i++)
    if (JSON_NODE_HOLDS_VALUE (json_array_get_element (roots, i)))
      add_root (workspace, json_array_get_string_element (roots, i));
}

static void
add_workspace (GStrvBuilder *call, JsonObject *settings)
{
  g_autoptr (GString) roots = g_string_new (NULL);
  Workspace workspace = { .roots = roots };

  if (rk_json_object (settings, "permission_profile") != NULL)
    read_profile (settings, &workspace);
  else
    read_policy (rk_json_object (settings, "sandbox_policy"), &workspace);
  rk_codex_add_config (call,
                       "sandbox_workspace_write={writable_roots=[%s],network_access=%s,"
                       "exclude_slash_tmp=%s,exclude_tmpdir_env_var=%s}",
                       roots->str, workspace.has_network ? "true" : "false",
                       workspace.has_slash_tmp ? "false" : "true",
                       workspace.has_tmpdir ? "false" : "true");
}

static gboolean
may_write (JsonObject *profile)
{
  JsonArray *entries = rk_json_array (profile, "file_system.entries");

  for (guint i = 0; i < rk_json_length (entries); i++)
    if (rk_json_is (rk_json_element (entries, i), "access", "write"))
      return TRUE;
  return rk_json_is (profile, "file_system.type", "unrestricted")
         || rk_json_is (profile, "type", "external");
}

/* What Codex has no option for gets the nearest mode that is narrower. */
const char *
rk_codex_get_mode (JsonObject *settings)
{
  static const char *const spellings[] = { "sandbox_policy.type", "sandbox_policy.mode",
                                           "sandbox_policy" };
  JsonObject *profile = rk_json_object (settings, "permission_profile");

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    for (const char *const *mode = rk_codex_agent.modes; *mode != NULL; mode++)
      if (rk_json_is (settings, spellings[i], *mode))
        return *mode;

  if (rk_json_is (profile, "type", "disabled"))
    return "danger-full-access";
  return may_write (profile) ? WORKSPACE_WRITE : "read-only";
}

void
rk_codex_add_sandbox (GStrvBuilder *call, const char *mode, JsonObject *settings)
{
  const char *profile = rk_json_string (settings, "active_permission_profile.id");
  gboolean is_own = settings != NULL && g_strcmp0 (mode, rk_codex_get_mode (settings)) == 0;
  g_autofree char *quoted = NULL;

  /* A profile of the user's own can forbid what every mode allows, such as reading a folder. */
  if (is_own && !rk_text_is_empty (profile) && *profile != ':')
    {
      quoted = rk_json_quote (profile);
      rk_codex_add_config (call, "default_permissions=%s", quoted);
      return;
    }

  rk_call_add_option (call, "--sandbox", mode);
  if (is_own && g_str_equal (mode, WORKSPACE_WRITE))
    add_workspace (call, settings);
}

void
rk_codex_add_config (GStrvBuilder *call, const char *format, ...)
{
  g_autofree char *setting = NULL;
  va_list arguments;

  va_start (arguments, format);
  setting = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  rk_call_add_option (call, "--config", setting);
}
