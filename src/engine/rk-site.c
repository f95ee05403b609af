#include "engine/rk-site.h"

#include "engine/rk-receipt.h"
#include "platform/rk-path.h"
#include "platform/rk-wsl.h"

static char *
find_owner (const RkSite *site)
{
  g_autoptr (RkState) state = site->engine != NULL ? rk_engine_load (site->engine, NULL) : NULL;

  for (guint i = 0; state != NULL && i < state->accounts->len; i++)
    {
      const RkAccount *other = state->accounts->pdata[i];
      g_autofree char *path =
          g_build_filename (other->folder, site->agent->setup->hooks_file, NULL);

      if (rk_agent_of (other) == site->agent && rk_path_is_same (path, site->path))
        return g_strdup (other->name);
    }
  return g_strdup (site->account->name);
}

gboolean
rk_site_open (RkSite *site, RkEngine *engine, const char *home, const RkAccount *account,
              GError **error)
{
  *site = (RkSite){ engine, home, account, rk_agent_of (account) };
  site->path = g_build_filename (account->folder, site->agent->setup->hooks_file, NULL);
  site->owner = find_owner (site);
  site->distribution = rk_wsl_get_distribution (account->folder);
  if (engine != NULL)
    site->program = site->distribution != NULL ? rk_wsl_from_windows (engine->program)
                                               : g_strdup (engine->program);
  site->blanks = rk_receipt_load_blanks (home, account);
  site->file = rk_json_file_load (site->path, error);
  if (site->file != NULL)
    rk_json_file_set_blanks (site->file, site->blanks);
  return site->file != NULL;
}

void
rk_site_clear (RkSite *site)
{
  g_free (site->path);
  g_free (site->owner);
  g_free (site->distribution);
  g_free (site->program);
  g_clear_pointer (&site->file, rk_json_file_free);
  g_clear_pointer (&site->blanks, json_object_unref);
}

RkTarget
rk_site_get_target (const RkSite *site)
{
  return (RkTarget){ site->program, site->owner, site->engine->home, site->distribution };
}

RkProgram *
rk_site_find_program (const RkSite *site)
{
  g_autoptr (RkState) state = site->engine != NULL ? rk_engine_load (site->engine, NULL) : NULL;
  g_auto (GStrv) environment = g_get_environ ();

  return rk_program_find (site->account, state != NULL ? &state->settings : &(RkSettings){ 0 },
                          environment);
}

gboolean
rk_site_is_trusted (const RkSite *site)
{
  g_autoptr (RkProgram) program = NULL;

  if (site->agent->setup->is_trusted == NULL)
    return TRUE;
  program = rk_site_find_program (site);
  return program != NULL && site->agent->setup->is_trusted (program);
}
