#include "engine/rk-accounts.h"

#include "agents/rk-program.h"
#include "core/rk-error.h"
#include "engine/rk-index.h"
#include "engine/rk-install.h"
#include "platform/rk-path.h"

#include <glib/gi18n.h>

static RkAccount *
find_by_folder (const RkState *state, const char *agent, const char *folder)
{
  for (guint i = 0; i < state->accounts->len; i++)
    {
      RkAccount *account = state->accounts->pdata[i];

      if (g_str_equal (account->agent, agent) && rk_path_is_same (account->folder, folder))
        return account;
    }
  return NULL;
}

static void
save_new (RkEngine *engine, const RkAgent *agent, const char *name, const char *folder,
          gboolean is_home)
{
  g_autoptr (RkAccount) account = rk_account_new ();

  account->name = g_strdup (name);
  account->agent = g_strdup (agent->name);
  account->folder = g_strdup (folder);
  account->is_home = is_home;
  rk_store_save_account (engine->store, account);
}

static gboolean
is_in_use (const RkAgent *agent)
{
  gboolean is_home;
  g_autofree char *folder = rk_agent_get_default_folder (agent, &is_home);

  return g_file_test (folder, G_FILE_TEST_IS_DIR);
}

static gboolean
is_new (const RkState *state, const RkAgent *agent)
{
  gboolean is_home;
  g_autofree char *folder = rk_agent_get_default_folder (agent, &is_home);
  gboolean is_needed = state->accounts->len == 0;

  /* With no account at all there would be nothing to show a newcomer, or to give a cure for. */
  for (const RkAgent *const *other = rk_agents; *other != NULL; other++)
    is_needed &= !is_in_use (*other);
  return find_by_folder (state, agent->name, folder) == NULL && (is_needed || is_in_use (agent));
}

static gboolean
add_default (RkEngine *engine, const RkAgent *agent, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autoptr (GString) name = g_string_new (agent->name);
  gboolean is_home;
  g_autofree char *folder = rk_agent_get_default_folder (agent, &is_home);

  if (state == NULL)
    return FALSE;
  for (int number = 2; rk_state_find_account (state, name->str) != NULL; number++)
    g_string_printf (name, "%s-%d", agent->name, number);
  if (is_new (state, agent))
    save_new (engine, agent, name->str, folder, is_home);
  return rk_store_commit (transaction, error);
}

static const RkAgent *
guess_agent (const char *folder)
{
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    for (const char *const *mark = (*agent)->folder_marks; *mark != NULL; mark++)
      {
        g_autofree char *path = g_build_filename (folder, *mark, NULL);

        if (g_file_test (path, G_FILE_TEST_EXISTS))
          return *agent;
      }
  return rk_agents[0];
}

static gboolean
is_default (const RkState *state, const RkAccount *account)
{
  return rk_accounts_is_default (account);
}

static gboolean
is_installed (const RkState *state, const RkAccount *account)
{
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (RkProgram) program = rk_program_find (account, &state->settings, environment);

  return program != NULL;
}

/* Keeps the accounts that pass @test, unless none does. */
static void
prefer (const RkState *state, GPtrArray *accounts,
        gboolean (*test) (const RkState *, const RkAccount *))
{
  g_autoptr (GPtrArray) passing = g_ptr_array_new ();

  for (guint i = 0; accounts->len > 1 && i < accounts->len; i++)
    if (test (state, accounts->pdata[i]))
      g_ptr_array_add (passing, accounts->pdata[i]);
  if (passing->len == 0)
    return;
  g_ptr_array_set_size (accounts, 0);
  g_ptr_array_extend (accounts, passing, NULL, NULL);
}

/* @state may be NULL, with @error set. */
static const RkAccount *
find_removable (const RkState *state, const char *name, GError **error)
{
  const RkAccount *account =
      state != NULL ? rk_accounts_choose (state, &(RkChoice){ .account = name }, error) : NULL;

  if (account == NULL)
    return NULL;
  if (rk_accounts_is_default (account) && g_file_test (account->folder, G_FILE_TEST_IS_DIR))
    rk_fail (error, _ ("“%s” is the agent’s default account, and would be found again at once."),
             name);
  else if (rk_accounts_has_work (state, name))
    rk_fail (error, _ ("“%s” still has jobs or preheat rules. Cancel and remove them first."),
             name);
  else
    return account;
  return NULL;
}

static gboolean
forget (RkEngine *engine, const char *name, GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);

  if (find_removable (state, name, error) == NULL)
    return FALSE;
  rk_store_remove_account (engine->store, name);
  return rk_store_commit (transaction, error);
}

gboolean
rk_accounts_has_work (const RkState *state, const char *name)
{
  for (guint i = 0; i < state->jobs->len; i++)
    if (g_str_equal (((RkJob *) state->jobs->pdata[i])->account, name))
      return TRUE;
  for (guint i = 0; i < state->rules->len; i++)
    if (g_str_equal (((RkRule *) state->rules->pdata[i])->account, name))
      return TRUE;
  return FALSE;
}

RkState *
rk_accounts_load (RkEngine *engine, GError **error)
{
  RkState *state = rk_engine_load (engine, error);

  for (const RkAgent *const *agent = rk_agents; state != NULL && *agent != NULL; agent++)
    if (is_new (state, *agent))
      {
        rk_state_free (state);
        state = add_default (engine, *agent, error) ? rk_engine_load (engine, error) : NULL;
      }
  return state;
}

gboolean
rk_accounts_add (RkEngine *engine, const char *name, const char *agent_name, const char *folder,
                 GError **error)
{
  g_autoptr (RkTransaction) transaction = rk_store_begin (engine->store);
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  g_autofree char *absolute = g_canonicalize_filename (folder, NULL);
  g_autofree char *in_home = NULL;
  const RkAgent *agent =
      state != NULL
          ? rk_agent_find (agent_name != NULL ? agent_name : guess_agent (absolute)->name, error)
          : NULL;
  const RkAccount *twin;

  if (agent == NULL)
    return FALSE;
  if (!g_utf8_validate (name, -1, NULL)
      || !g_regex_match_simple ("^\\w[\\w.@-]{0,39}\\z", name, G_REGEX_DEFAULT,
                                G_REGEX_MATCH_DEFAULT))
    return rk_reject (
        error, _ ("“%s” cannot name an account. Use up to 40 letters, digits and dashes."), name);
  if (rk_state_find_account (state, name) != NULL)
    return rk_reject (error, _ ("There is an account called “%s” already."), name);
  if (!g_file_test (absolute, G_FILE_TEST_IS_DIR))
    return rk_reject (error, _ ("There is no folder %s."), absolute);
  twin = find_by_folder (state, agent->name, absolute);
  if (twin != NULL)
    return rk_reject (error, _ ("That folder belongs to the account “%s” already."), twin->name);

  in_home = g_canonicalize_filename (agent->home_folder, g_get_home_dir ());
  save_new (engine, agent, name, absolute, g_str_equal (absolute, in_home));
  return rk_store_commit (transaction, error);
}

gboolean
rk_accounts_remove (RkEngine *engine, const char *name, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);
  const RkAccount *account = find_removable (state, name, error);
  g_autoptr (GPtrArray) report = g_ptr_array_new_with_free_func (g_free);

  /* That may ask the agent, which is too slow for a transaction. */
  if (account == NULL || !rk_install_remove (engine, account, report, error)
      || !forget (engine, name, error))
    return FALSE;
  rk_index_remove_all (engine, account);
  return TRUE;
}

GPtrArray *
rk_accounts_filter (const RkState *state, const RkChoice *choice, GError **error)
{
  g_autoptr (GPtrArray) fitting = g_ptr_array_new ();
  const RkAgent *agent = choice->agent != NULL ? rk_agent_find (choice->agent, error) : NULL;

  if (choice->agent != NULL && agent == NULL)
    return NULL;
  for (guint i = 0; i < state->accounts->len; i++)
    {
      RkAccount *account = state->accounts->pdata[i];

      if ((agent == NULL || rk_agent_of (account) == agent)
          && (choice->account == NULL || g_str_equal (account->name, choice->account)))
        g_ptr_array_add (fitting, account);
    }

  if (fitting->len > 0)
    return g_steal_pointer (&fitting);
  if (agent != NULL && choice->account == NULL)
    rk_reject (error,
               _ ("There is no %1$s account. Install it with “%2$s” and log in, or name its "
                  "folder with “rekindle account add”."),
               agent->title, agent->install_command);
  else
    rk_reject (error, _ ("There is no such account. “rekindle account list” shows them."));
  return NULL;
}

RkAccount *
rk_accounts_choose (const RkState *state, const RkChoice *choice, GError **error)
{
  g_autoptr (GPtrArray) fitting = rk_accounts_filter (state, choice, error);

  if (fitting == NULL)
    return NULL;
  prefer (state, fitting, is_installed);
  prefer (state, fitting, is_default);
  if (fitting->len == 1)
    return fitting->pdata[0];
  rk_reject (error, _ ("There are several accounts. Choose one with --agent or --account."));
  return NULL;
}

static gboolean
holds (const RkAccount *account, const char *transcript)
{
  g_autofree char *path = g_strdup (transcript);
  char *slash;

  while ((slash = strrchr (path, G_DIR_SEPARATOR)) != NULL && slash > path)
    {
      *slash = '\0';
      if (rk_path_is_same (path, account->folder))
        return TRUE;
    }
  return FALSE;
}

RkAccount *
rk_accounts_choose_for_chat (const RkState *state, const RkChoice *choice, const char *transcript,
                             GError **error)
{
  RkAccount *named = rk_accounts_choose (state, choice, error);

  for (guint i = 0; named != NULL && transcript != NULL && i < state->accounts->len; i++)
    {
      RkAccount *other = state->accounts->pdata[i];

      if (other != named && g_str_equal (other->agent, named->agent) && holds (other, transcript)
          && !holds (named, transcript))
        return other;
    }
  return named;
}

gboolean
rk_accounts_is_default (const RkAccount *account)
{
  gboolean is_home;
  g_autofree char *folder = rk_agent_get_default_folder (rk_agent_of (account), &is_home);

  return rk_path_is_same (account->folder, folder);
}
