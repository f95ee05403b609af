/* Finds out what there is of Rekindle in an account's folder, and changes nothing. */

#include "engine/rk-install.h"

#include "core/rk-format.h"
#include "core/rk-interface.h"
#include "core/rk-text.h"
#include "engine/rk-site.h"
#include "platform/rk-path.h"
#include "platform/rk-wsl.h"

#include <glib/gi18n.h>

const char *const rk_hook_state_names[] = { "missing", "untrusted", "active", NULL };

static gboolean
is_switched_off (const RkSite *site)
{
  const char *key = site->agent->setup->off_switch;
  RkJsonPart *flag = key != NULL ? rk_json_file_find (site->file, key) : NULL;

  return flag != NULL && flag->opening == 't';
}

static char *
find_flaw (const RkSite *site, const RkTarget *found, int n_missing)
{
  g_autofree char *native = rk_wsl_to_windows (site->distribution, found->program);
  g_autofree char *program = rk_format_folder (native);
  g_autofree char *home = rk_format_folder (found->home);

  if (!rk_path_is_program (native))
    return g_strdup_printf (_ ("The hooks run %s, which is not there"), program);
  if (!rk_path_is_same (found->home, site->home) || !g_str_equal (found->account, site->owner))
    return g_strdup_printf (_ ("The hooks serve the account “%1$s” with the data in %2$s"),
                            found->account, home);
  if (n_missing > 0 || rk_setup_lacks_skill (site->account))
    return g_strdup (_ ("Only some of the hooks and skills are installed"));
  return NULL;
}

/* Takes over @finding. */
static void
conclude (RkSurvey *survey, char *finding, const char *cure, gboolean can_mend)
{
  rk_text_take (&survey->finding, finding);
  rk_text_set (&survey->cure, cure);
  survey->can_mend = can_mend;
}

static void
survey_working_hooks (const RkSite *site, RkSurvey *survey)
{
  survey->state = rk_site_is_trusted (site) ? RK_HOOKS_ACTIVE : RK_HOOKS_UNTRUSTED;
  if (survey->state == RK_HOOKS_UNTRUSTED)
    conclude (survey,
              g_strdup_printf (_ ("%s skips the hooks until you trust them"), site->agent->title),
              rk_interface_pick (
                  _ ("Run “rekindle install --trust”, or accept them when it next starts."),
                  _ ("Trust them in Preferences, or when it next starts.")),
              TRUE);
  else if (survey->skill_terms != NULL)
    conclude (survey,
              g_strdup (_ (
                  "The hooks are active, but another tool’s skill has the name of a chat command")),
              rk_interface_pick (_ ("Run “rekindle install --replace-skill” to set it aside."),
                                 _ ("Replace it in Preferences.")),
              TRUE);
  else
    conclude (survey,
              /* Translators: the placeholder is the sign that starts a command, / or $. */
              g_strdup_printf (_ ("%1$cdelay and %1$crekindle work in the chat"),
                               site->agent->command_sigil),
              NULL, FALSE);
}

static void
survey_hooks (const RkSite *site, RkSurvey *survey)
{
  g_auto (RkTarget) found = { 0 };
  int n_missing = rk_setup_count_missing (site->file, site->agent, &found);
  char *flaw = found.program != NULL ? find_flaw (site, &found, n_missing) : NULL;

  survey->has_entries = found.program != NULL;
  if (!survey->has_entries)
    conclude (survey, g_strdup (_ ("Not installed")), NULL, FALSE);
  else if (flaw != NULL)
    conclude (
        survey, flaw,
        rk_interface_pick (_ ("Run “rekindle install” again."), _ ("Repair them in Preferences.")),
        TRUE);
  else if (is_switched_off (site))
    conclude (survey,
              g_strdup_printf (_ ("“%1$s” in %2$s switches all hooks off"),
                               site->agent->setup->off_switch, site->agent->setup->hooks_file),
              _ ("Remove that setting."), FALSE);
  else
    survey_working_hooks (site, survey);
  survey->has_tap = survey->can_tap && rk_setup_find_tap (site->file, &found);
}

static char *
list_events (const RkAgent *agent)
{
  char *list = NULL;

  for (const RkSetupEvent *event = agent->setup->events; event->name != NULL; event++)
    rk_text_add_items (&list, event->name, ", ");
  return list;
}

static char *
describe_skill_terms (const RkSite *site)
{
  g_autofree char *skill = rk_setup_find_foreign_skill (site->account);
  g_autofree char *shown = skill != NULL ? rk_format_folder (skill) : NULL;

  if (skill == NULL)
    return NULL;
  return g_strdup_printf (
      _ ("%s belongs to another tool, and Rekindle’s chat command needs its name. "
         "If you replace it, it is kept, and uninstalling puts it back."),
      shown);
}

static char *
describe_trust_terms (const RkSite *site)
{
  RkTarget target = rk_site_get_target (site);
  g_autofree char *events = list_events (site->agent);
  g_autofree char *command = rk_setup_get_command (site->agent, &target);

  /* Translators: an agent, a list of its events and a command line. */
  return g_strdup_printf (
      _ ("%1$s runs a hook only once you trust it. At %2$s, Rekindle’s hooks run:\n\n%3$s"),
      site->agent->title, events, command);
}

static char *
describe_plan (const RkSite *site)
{
  g_autofree char *file = rk_format_folder (site->path);

  /* Translators: a file, and the sign that starts a command, / or $. */
  return g_strdup_printf (_ ("Adds hooks to %1$s, and the skills %2$cdelay and %2$crekindle"), file,
                          site->agent->command_sigil);
}

RkSurvey *
rk_install_survey (RkEngine *engine, const RkAccount *account)
{
  RkSurvey *survey = g_new0 (RkSurvey, 1);
  g_autoptr (GError) failure = NULL;
  g_auto (RkSite) site = { 0 };

  rk_site_open (&site, engine, engine->home, account, &failure);
  survey->account = g_strdup (account->name);
  survey->plan = describe_plan (&site);
  survey->skill_terms = describe_skill_terms (&site);
  survey->can_tap = site.agent->setup->read_status != NULL;
  survey->collisions = g_ptr_array_new_with_free_func (g_free);
  if (failure == NULL)
    survey_hooks (&site, survey);
  else
    conclude (survey, rk_text_drop_full_stop (failure->message), _ ("Mend that file first."),
              FALSE);
  if (site.agent->setup->trust != NULL && survey->state != RK_HOOKS_ACTIVE)
    survey->trust_terms = describe_trust_terms (&site);
  survey->rivals = rk_setup_list_rivals (site.file, account, survey->collisions);
  return survey;
}

void
rk_survey_free (RkSurvey *survey)
{
  g_free (survey->account);
  g_free (survey->finding);
  g_free (survey->cure);
  g_free (survey->plan);
  g_free (survey->rivals);
  g_free (survey->skill_terms);
  g_free (survey->trust_terms);
  g_ptr_array_unref (survey->collisions);
  g_free (survey);
}
