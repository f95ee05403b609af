/* Codex runs a hook only once its hash is in config.toml, under a key that names its position. The
 * app server gives both, and edits that file. */

#include "agents/codex/rk-codex-private.h"

#include "agents/rk-setup.h"
#include "core/rk-error.h"
#include "platform/rk-path.h"

#include <glib/gi18n.h>

#define WRITE "config/batchWrite"

static const RkSetupEvent events[] = {
  { "UserPromptSubmit", RK_EVENT_PROMPT },
  { "PostToolUse", RK_EVENT_STEP },
  { "PostModelRequest", RK_EVENT_STEP },
  { "Stop", RK_EVENT_STEP },
  { 0 },
};

static const RkRival rivals[] = {
  { "Codex Quota Relay", "quota-resume-hook", "skills/quota-resume-hook/SKILL.md",
    N_ ("Codex Quota Relay is installed. Rekindle answers its phrases first, and with both tools "
        "switched on a task would be continued twice. Remove it with its uninstall.ps1.") },
  { 0 },
};

/* In the config folder, so that no project has a say. */
static JsonObject *
ask (const RkProgram *program, const char *method, const char *params)
{
  return rk_codex_ask (program, program->config_folder, NULL,
                       (RkCodexQuestion[]){ { method, params }, RK_CODEX_END });
}

static gboolean
check_answer (JsonObject *answers, const char *method, GError **error)
{
  JsonObject *answer = rk_json_object (answers, method);
  const char *cause = answer != NULL ? rk_json_string (answer, "error.message")
                                     : rk_json_string (answers, "failure");

  return rk_json_object (answer, "result") != NULL
         || rk_fail (error, _ ("Codex cannot be asked about its hooks: %s"),
                     cause != NULL ? cause : "?");
}

/* The JsonObjects of the hooks in the config folder's own file, in its order. */
static GPtrArray *
list_hooks (const RkProgram *program, GError **error)
{
  g_autoptr (JsonObject) answers = ask (program, "hooks/list", "{\"cwds\":[]}");
  JsonArray *hooks = rk_codex_get_hooks (answers);
  GPtrArray *found;

  if (!check_answer (answers, "hooks/list", error))
    return NULL;
  found = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  for (guint i = 0; i < rk_json_length (hooks); i++)
    {
      JsonObject *hook = rk_json_element (hooks, i);
      const char *path = rk_json_string (hook, "sourcePath");

      if (rk_json_is (hook, "source", "user") && path != NULL && g_str_has_suffix (path, ".json")
          && rk_json_string (hook, "key") != NULL && rk_json_string (hook, "currentHash") != NULL)
        g_ptr_array_add (found, json_object_ref (hook));
    }
  return found;
}

static gboolean
is_ours (JsonObject *hook)
{
  g_auto (RkTarget) target = { 0 };

  return rk_setup_read_entry (hook, &target);
}

static gboolean
has_trust (JsonObject *hook)
{
  return rk_json_is (hook, "trustStatus", "trusted");
}

/* Sets what is recorded of the hook at @place's position to @state, which is JSON. */
static void
add_edit (GString *edits, JsonObject *place, const char *state)
{
  g_autoptr (GString) key = g_string_new (rk_json_string (place, "key"));
  g_autofree char *quoted = NULL;

  g_string_replace (key, "\\", "\\\\", 0);
  g_string_replace (key, "\"", "\\\"", 0);
  g_string_append_c (g_string_prepend (key, "hooks.state.\""), '"');
  quoted = rk_json_quote (key->str);
  g_string_append_printf (edits, "%s{\"keyPath\":%s,\"mergeStrategy\":\"replace\",\"value\":%s}",
                          edits->len > 0 ? "," : "", quoted, state);
}

static void
add_state (GString *edits, JsonObject *place, gboolean is_trusted, gboolean is_enabled)
{
  g_autofree char *hash = rk_json_quote (rk_json_string (place, "currentHash"));
  g_autofree char *state = is_trusted ? g_strdup_printf ("{\"trusted_hash\":%s%s}", hash,
                                                         is_enabled ? "" : ",\"enabled\":false")
                                      : g_strdup (is_enabled ? "null" : "{\"enabled\":false}");

  add_edit (edits, place, state);
}

/* Codex writes its file back with LF and no byte-order mark, whatever it had @before. */
static gboolean
restore_form (const char *path, const char *before, GError **error)
{
  g_autofree char *resolved = rk_path_resolve (path);
  g_autoptr (GFile) file = g_file_new_for_path (resolved);
  g_autofree char *after = rk_setup_read_text (path);
  g_autoptr (GString) text = g_string_new (after);

  if (before == NULL || after == NULL)
    return TRUE;
  if (strstr (before, "\r\n") != NULL)
    {
      g_string_replace (text, "\r\n", "\n", 0);
      g_string_replace (text, "\n", "\r\n", 0);
    }
  if (g_str_has_prefix (before, RK_BOM) && !g_str_has_prefix (after, RK_BOM))
    g_string_prepend (text, RK_BOM);
  return g_str_equal (text->str, after)
         || g_file_replace_contents (file, text->str, text->len, NULL, FALSE, G_FILE_CREATE_PRIVATE,
                                     NULL, NULL, error);
}

static gboolean
write_edits (const RkProgram *program, const GString *edits, GError **error)
{
  g_autofree char *params = g_strdup_printf ("{\"edits\":[%s]}", edits->str);
  g_autofree char *path = g_build_filename (program->config_folder, "config.toml", NULL);
  g_autofree char *before = rk_setup_read_text (path);
  g_autoptr (JsonObject) answers = NULL;

  if (edits->len == 0)
    return TRUE;
  answers = ask (program, WRITE, params);
  return check_answer (answers, WRITE, error) && restore_form (path, before, error);
}

static gboolean
is_trusted (const RkProgram *program)
{
  g_autoptr (GPtrArray) hooks = list_hooks (program, NULL);
  gsize n_running = 0;

  for (guint i = 0; hooks != NULL && i < hooks->len; i++)
    n_running += is_ours (hooks->pdata[i]) && has_trust (hooks->pdata[i])
                 && rk_json_flag (hooks->pdata[i], "enabled");
  return n_running >= G_N_ELEMENTS (events) - 1;
}

static gboolean
trust (const RkProgram *program, GError **error)
{
  g_autoptr (GPtrArray) hooks = list_hooks (program, error);
  g_autoptr (GString) edits = g_string_new (NULL);
  gsize n_ours = 0;

  if (hooks == NULL)
    return FALSE;
  for (guint i = 0; i < hooks->len; i++)
    if (is_ours (hooks->pdata[i]))
      {
        add_state (edits, hooks->pdata[i], TRUE, TRUE);
        n_ours++;
      }
  if (n_ours < G_N_ELEMENTS (events) - 1)
    return rk_fail (
        error,
        _ ("Codex does not list Rekindle’s hooks. It may be too old, have hooks switched off, or "
           "be unable to read its hooks.json, as it is if that starts with a byte-order mark."));
  return write_edits (program, edits, error);
}

/* The hooks behind ours have moved up, and what was recorded of them must follow. */
static gboolean
distrust (const RkProgram *program, GPtrArray *before, GError **error)
{
  g_autoptr (GString) edits = g_string_new (NULL);
  g_autoptr (GString) moves = g_string_new (NULL);
  g_autoptr (GPtrArray) after = list_hooks (program, error);
  guint next = 0;

  for (guint i = 0; after != NULL && i < before->len; i++)
    {
      JsonObject *old = before->pdata[i];
      JsonObject *new = !is_ours (old) && next < after->len ? after->pdata[next++] : NULL;

      if (rk_json_is (new, "key", rk_json_string (old, "key")))
        continue;
      add_edit (edits, old, "null");
      if (rk_json_is (new, "currentHash", rk_json_string (old, "currentHash")))
        add_state (moves, new, has_trust (old), rk_json_flag (old, "enabled"));
    }
  if (moves->len > 0)
    g_string_append_printf (edits, ",%s", moves->str);
  return after != NULL && write_edits (program, edits, error);
}

static gboolean
save_and_distrust (const RkProgram *program, RkJsonFile *file, GPtrArray *report, GError **error)
{
  g_autoptr (GPtrArray) before = program != NULL ? list_hooks (program, NULL) : NULL;

  if (!rk_json_file_save (file, error))
    return FALSE;
  if (before == NULL || !distrust (program, before, NULL))
    g_ptr_array_add (report, g_strdup (_ ("Codex could not be asked to forget its trust in the "
                                          "hooks. It may ask you to review your other ones.")));
  return TRUE;
}

const RkSetup rk_codex_setup = {
  .hooks_file = "hooks.json",
  .events = events,
  .rivals = rivals,
  .policy_file = "agents/openai.yaml",
  .policy = "policy:\n  allow_implicit_invocation: false\n",
  .is_trusted = is_trusted,
  .trust = trust,
  .save_and_distrust = save_and_distrust,
};
