#include "engine/rk-install.h"

#include "core/rk-error.h"
#include "core/rk-format.h"
#include "core/rk-text.h"
#include "engine/rk-dispatch.h"
#include "engine/rk-queue.h"
#include "engine/rk-receipt.h"
#include "engine/rk-site.h"
#include "platform/rk-path.h"

#include <glib/gi18n.h>

static gboolean
check_site (const RkSite *site, GError **error)
{
  g_autofree char *folder = rk_format_folder (site->account->folder);
  g_autofree char *login = rk_agent_get_login_command (site->account);

  if (!g_file_test (site->account->folder, G_FILE_TEST_IS_DIR))
    return rk_fail (error, _ ("There is no folder %1$s yet. Log in with “%2$s” first."), folder,
                    login);
  if (!g_utf8_validate (site->engine->program, -1, NULL) || !g_utf8_validate (site->home, -1, NULL))
    return rk_fail (error, _ ("Rekindle’s program or data is in a folder whose name is not UTF-8, "
                              "which no settings file can name."));
  return TRUE;
}

/* The receipt goes first, so that no change is ever without one. */
static gboolean
save (const RkSite *site, GPtrArray *report, const char *sentence, GError **error)
{
  if (!rk_receipt_save (site->home, site->account, site->blanks, error)
      || !rk_json_file_save (site->file, error))
    return FALSE;
  if (rk_json_file_is_edited (site->file))
    rk_report_file (report, sentence, site->path);
  return TRUE;
}

static gboolean
add_hooks (const RkSite *site, RkConsent consent, GPtrArray *report, GError **error)
{
  RkTarget target = rk_site_get_target (site);
  g_auto (RkTarget) found = { 0 };
  g_auto (GStrv) skills = NULL;
  g_auto (RkSite) trial = { 0 };
  const char *sentence;

  /* No skill is written for a file that will not take the hooks. */
  if (!rk_site_open (&trial, site->engine, site->home, site->account, error)
      || !rk_setup_add_hooks (trial.file, site->agent, &target, (const char *[]){ NULL }, error))
    return FALSE;
  skills =
      rk_setup_add_skills (site->account, (consent & RK_CONSENT_REPLACE_SKILL) != 0, report, error);

  rk_setup_count_missing (site->file, site->agent, &found);
  sentence = found.program != NULL ? _ ("Brought the hooks in %s up to date.")
                                   : _ ("Added the hooks to %s.");
  return skills != NULL
         && rk_setup_add_hooks (site->file, site->agent, &target, (const char *const *) skills,
                                error)
         && (!rk_setup_find_tap (site->file, &found)
             || rk_setup_add_tap (site->file, site->agent, &target, error))
         && save (site, report, sentence, error);
}

static gboolean
add_trust (const RkSite *site, GPtrArray *report, GError **error)
{
  g_autoptr (RkProgram) program = NULL;

  if (rk_site_is_trusted (site))
    return TRUE;
  program = rk_site_find_program (site);
  if (program == NULL)
    return rk_fail (error, _ ("%s cannot be found, so no trust in the hooks is recorded."),
                    site->agent->title);
  if (!site->agent->setup->trust (program, error))
    return FALSE;
  g_ptr_array_add (report, g_strdup_printf (_ ("%s has recorded that you trust the hooks."),
                                            site->agent->title));
  return TRUE;
}

/* A second home, perhaps one that was only tried out, must not undo the first one's work. */
static char *
find_other_home (const RkSite *site)
{
  g_auto (RkTarget) found = { 0 };

  rk_setup_find_tap (site->file, &found);
  rk_setup_count_missing (site->file, site->agent, &found);
  if (found.home == NULL || rk_path_is_same (found.home, site->home)
      || !rk_store_exists (found.home))
    return NULL;
  return g_steal_pointer (&found.home);
}

static void
name_changed_tap (const RkSite *site, GPtrArray *report)
{
  if (rk_setup_mentions_tap (site->file))
    rk_report_file (report,
                    _ ("Left the status line in %s, which you have changed around the tap."),
                    site->path);
}

static gboolean
remove_entries (const RkSite *site, GPtrArray *report, GError **error)
{
  const RkSetup *setup = site->agent->setup;
  g_auto (RkTarget) tap = { 0 };
  g_autoptr (RkProgram) program = NULL;
  gboolean had_hooks;

  rk_setup_remove_hooks (site->file);
  had_hooks = rk_json_file_is_edited (site->file);
  rk_setup_find_tap (site->file, &tap);
  rk_setup_remove_tap (site->file);

  if (had_hooks && setup->save_and_distrust != NULL)
    {
      program = rk_site_find_program (site);
      if (!setup->save_and_distrust (program, site->file, report, error))
        return FALSE;
    }
  else if (!rk_json_file_save (site->file, error))
    return FALSE;

  if (had_hooks)
    rk_report_file (report, _ ("Removed the hooks from %s."), site->path);
  if (tap.program != NULL)
    rk_report_file (report, _ ("Took the tap out of the status line in %s."), site->path);
  name_changed_tap (site, report);
  return TRUE;
}

static gboolean
remove_from (RkEngine *engine, const char *home, const RkAccount *account, GPtrArray *report,
             GError **error)
{
  g_auto (RkSite) site = { 0 };
  g_autofree char *other_home = NULL;
  g_autoptr (GError) failure = NULL;

  if (!rk_site_open (&site, engine, home, account, &failure))
    {
      /* A broken file that Rekindle is not known to be in is no reason to fail. */
      if (rk_receipt_exists (home, account))
        /* Translators: the placeholder is a sentence that says what is wrong with a file. */
        return rk_fail (error, _ ("%s Mend it, and try again."), failure->message);
      g_ptr_array_add (report, g_strdup (failure->message));
      return TRUE;
    }
  other_home = find_other_home (&site);
  if (other_home != NULL)
    rk_report_file (report, _ ("Left the hooks that serve Rekindle’s data in %s."), other_home);
  else if (!remove_entries (&site, report, error)
           || !rk_setup_remove_skills (account, report, error))
    return FALSE;
  rk_receipt_delete (home, account);
  return TRUE;
}

static gboolean
is_same_place (gconstpointer a, gconstpointer b)
{
  const RkAccount *first = a;
  const RkAccount *second = b;

  return g_str_equal (first->agent, second->agent)
         && rk_path_is_same (first->folder, second->folder);
}

/* Those with a receipt, and then those that may have lost theirs. */
static GPtrArray *
list_all_accounts (RkEngine *engine, const char *home)
{
  GPtrArray *accounts = rk_receipt_list_accounts (home);
  g_autoptr (RkState) state = engine != NULL ? rk_engine_load (engine, NULL) : NULL;
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  while (state != NULL && state->accounts->len > 0)
    g_ptr_array_add (others, g_ptr_array_steal_index (state->accounts, 0));
  for (const RkAgent *const *agent = rk_agents; *agent != NULL; agent++)
    {
      RkAccount *account = rk_account_new ();

      account->name = g_strdup ("");
      account->agent = g_strdup ((*agent)->name);
      account->folder = rk_agent_get_default_folder (*agent, &account->is_home);
      g_ptr_array_add (others, account);
    }

  for (guint i = 0; i < others->len; i++)
    if (g_ptr_array_find_with_equal_func (accounts, others->pdata[i], is_same_place, NULL))
      rk_account_free (others->pdata[i]);
    else
      g_ptr_array_add (accounts, others->pdata[i]);
  return accounts;
}

gboolean
rk_install_add (RkEngine *engine, const RkAccount *account, RkConsent consent, GPtrArray *report,
                GError **error)
{
  g_autoptr (RkState) state =
      rk_queue_prepare_account (engine, account->name, error) && rk_dispatch_sync (engine, error)
          ? rk_engine_load (engine, error)
          : NULL;
  const RkAccount *prepared = state != NULL ? rk_state_find_account (state, account->name) : NULL;
  g_auto (RkSite) site = { 0 };

  return state != NULL
         && rk_site_open (&site, engine, engine->home, prepared != NULL ? prepared : account, error)
         && check_site (&site, error) && add_hooks (&site, consent, report, error)
         && (!(consent & RK_CONSENT_TRUST) || add_trust (&site, report, error));
}

gboolean
rk_install_set_tap (RkEngine *engine, const RkAccount *account, gboolean is_on, GPtrArray *report,
                    GError **error)
{
  g_auto (RkSite) site = { 0 };
  RkTarget target;

  if (!rk_site_open (&site, engine, engine->home, account, error))
    return FALSE;
  if (!is_on)
    {
      rk_setup_remove_tap (site.file);
      name_changed_tap (&site, report);
      return !rk_json_file_is_edited (site.file)
             || save (&site, report, _ ("Took the tap out of the status line in %s."), error);
    }
  target = rk_site_get_target (&site);
  return check_site (&site, error) && rk_setup_add_tap (site.file, site.agent, &target, error)
         && save (&site, report, _ ("Put the tap in front of the status line in %s."), error);
}

gboolean
rk_install_remove (RkEngine *engine, const RkAccount *account, GPtrArray *report, GError **error)
{
  return remove_from (engine, engine->home, account, report, error);
}

gboolean
rk_install_remove_all (RkEngine *engine, const char *home, GPtrArray *report, GError **error)
{
  g_autoptr (GPtrArray) accounts = list_all_accounts (engine, home);
  g_autofree char *failures = NULL;

  for (guint i = 0; i < accounts->len; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (!remove_from (engine, home, accounts->pdata[i], report, &failure))
        rk_text_add_items (&failures, failure->message, "\n");
    }
  return failures == NULL || rk_fail (error, "%s", failures);
}
