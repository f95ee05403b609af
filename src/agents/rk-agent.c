#include "agents/rk-agent.h"

#include "agents/claude/rk-claude.h"
#include "core/rk-error.h"
#include "core/rk-text.h"

#include <glib/gi18n.h>

const RkAgent *const rk_agents[] = { &rk_claude_agent, NULL };

const RkAgent *
rk_agent_find (const char *name, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    {
      if (g_ascii_strcasecmp ((*agent)->name, name) == 0)
        return *agent;
      g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", (*agent)->name);
    }
  rk_reject (error, _ ("“%1$s” is not an agent that Rekindle knows. It knows: %2$s."), name,
             known->str);
  return NULL;
}

const RkAgent *
rk_agent_of (const RkAccount *account)
{
  return rk_agent_find (account->agent, NULL);
}

char *
rk_agent_get_default_folder (const RkAgent *agent, gboolean *is_home)
{
  const char *chosen = g_getenv (agent->folder_variable);

  *is_home = rk_text_is_empty (chosen);
  return *is_home ? g_canonicalize_filename (agent->home_folder, g_get_home_dir ())
                  : g_canonicalize_filename (chosen, NULL);
}

char *
rk_agent_get_login_command (const RkAccount *account)
{
  const RkAgent *agent = rk_agent_of (account);
  g_autofree char *folder = g_shell_quote (account->folder);

  if (account->is_home)
    return g_strdup_printf ("%s %s", agent->name, agent->login_arguments);
  return g_strdup_printf ("%s=%s %s %s", agent->folder_variable, folder, agent->name,
                          agent->login_arguments);
}

const char *
rk_agent_parse_mode (const RkAgent *agent, const char *typed, GError **error)
{
  const char *mode = agent->find_mode (typed);
  g_autofree char *modes = g_strjoinv (", ", (char **) agent->modes);

  if (mode == NULL)
    rk_reject (error, _ ("“%1$s” is not a permission mode. There are: %2$s."), typed, modes);
  return mode;
}

gboolean
rk_agent_is_wider (const RkAgent *agent, const char *mode, const char *than)
{
  int width = rk_text_index (agent->modes, mode);

  return g_strcmp0 (mode, than) != 0 && (width < 0 || width > rk_text_index (agent->modes, than));
}

void
rk_inspection_clear (RkInspection *inspection)
{
  g_free (inspection->detail);
  g_free (inspection->version);
  g_free (inspection->subscription);
  rk_quota_clear (&inspection->quota);
  *inspection = (RkInspection){ 0 };
}

void
rk_outcome_clear (RkOutcome *outcome)
{
  g_free (outcome->reply);
  g_free (outcome->activity);
  g_free (outcome->denied);
  g_free (outcome->files);
  g_free (outcome->error);
  *outcome = (RkOutcome){ 0 };
}

void
rk_tools_add (char **list, const char *tools)
{
  rk_text_add_items (list, tools, ", ");
}

void
rk_outcome_add_file (RkOutcome *outcome, const char *path)
{
  g_autofree char *line = path != NULL ? g_strdelimit (g_strdup (path), "\n", ' ') : NULL;

  rk_text_add_items (&outcome->files, line, "\n");
}
