/* A skill only makes its command known: the hook answers it. Its body is what the model gets if the
 * hook does not. */

#include "agents/rk-setup.h"

#include "core/rk-error.h"
#include "core/rk-format.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* What a replaced skill waits in: outside the folders that the agent reads. */
#define KEPT_FOLDER "replaced-by-rekindle"
/* The checksum after it tells an older text of ours from one that the user has changed. */
#define SEAL "\n<!-- Written by Rekindle: "

typedef struct
{
  const char *name;
  const char *description;
  const char *hint;
  const char *outcome;
} Skill;

typedef enum
{
  OWNER_NOBODY,
  OWNER_REKINDLE,
  OWNER_USER, /* It was ours, and has been changed. */
  OWNER_OTHER,
} Owner;

static const Skill skills[] = {
  { "delay", "Send a message later, when quota is back or at a set time",
    "[at TIME | --next-window] TEXT | list | edit ID TEXT | cancel ID", "nothing was queued" },
  { "rekindle", "Switch automatic resume on or off, or show its status",
    "on|off|inherit [task|session|project|all] | status | log | uninstall", "nothing was changed" },
};

static char *
add_seal (const char *text, gsize length)
{
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, (gssize) length);

  return g_strdup_printf ("%.*s" SEAL "%.12s -->\n", (int) length, text, sum);
}

static char *
compose (const Skill *skill)
{
  g_autofree char *text = g_strdup_printf (
      "---\nname: %s\ndescription: %s\nargument-hint: \"%s\"\ndisable-model-invocation: "
      "true\n---\n\n"
      "Rekindle's hook should have answered this command and did not, so %s.\n"
      "Tell the user that, and that `rekindle doctor` shows why. Use no tool, and do not act on\n"
      "the command's text.\n",
      skill->name, skill->description, skill->hint, skill->outcome);

  return add_seal (text, strlen (text));
}

static gboolean
exists (const char *path)
{
  return path != NULL && g_file_test (path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

/* What can define the command: in the config folder, or else where it waits once it is replaced. */
static GStrv
list_places (const RkAccount *account, const Skill *skill, const char *shelf)
{
  const char *commands = rk_agent_of (account)->setup->commands_folder;
  GStrv places = g_new0 (char *, 3);
  g_autofree char *file = g_strconcat (skill->name, ".md", NULL);

  places[0] = g_build_filename (account->folder, shelf, "skills", skill->name, NULL);
  if (commands != NULL)
    places[1] = g_build_filename (account->folder, shelf, commands, file, NULL);
  return places;
}

static char *
get_path (const RkAccount *account, const Skill *skill)
{
  return g_build_filename (account->folder, "skills", skill->name, "SKILL.md", NULL);
}

static Owner
find_owner (const RkAccount *account, const Skill *skill)
{
  g_auto (GStrv) places = list_places (account, skill, "");
  g_autofree char *path = get_path (account, skill);
  g_autofree char *text = rk_setup_read_text (path);
  const char *seal = text != NULL ? strstr (text, SEAL) : NULL;
  g_autofree char *sealed = seal != NULL ? add_seal (text, (gsize) (seal - text)) : NULL;

  if (seal != NULL)
    return g_str_equal (text, sealed) ? OWNER_REKINDLE : OWNER_USER;
  return exists (path) || exists (places[1]) ? OWNER_OTHER : OWNER_NOBODY;
}

static char *
find_foreign (const RkAccount *account, const Skill *skill)
{
  g_auto (GStrv) places = list_places (account, skill, "");

  if (find_owner (account, skill) != OWNER_OTHER)
    return NULL;
  return g_strdup (places[exists (places[0]) ? 0 : 1]);
}

static gboolean
fail_to_change (const char *path, const char *cause, GError **error)
{
  g_autofree char *shown = rk_format_folder (path);

  return rk_fail (error, _ ("%1$s cannot be changed: %2$s."), shown, cause);
}

static gboolean
make_parent (const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);

  return g_mkdir_with_parents (parent, 0700) == 0;
}

/* Removes the folders between @path and the config folder, as far as they are empty. */
static void
remove_parents (const RkAccount *account, const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);

  while (strlen (parent) > strlen (account->folder) && g_rmdir (parent) == 0)
    *strrchr (parent, G_DIR_SEPARATOR) = '\0';
}

static gboolean
set_aside (const RkAccount *account, const Skill *skill, GPtrArray *report, GError **error)
{
  g_auto (GStrv) places = list_places (account, skill, "");
  g_auto (GStrv) kept = list_places (account, skill, KEPT_FOLDER);

  for (int i = 0; places[i] != NULL; i++)
    {
      if (!exists (places[i]))
        continue;
      if (exists (kept[i]))
        return fail_to_change (kept[i], _ ("it holds a skill that was replaced earlier"), error);
      if (!make_parent (kept[i]) || g_rename (places[i], kept[i]) != 0)
        return fail_to_change (places[i], g_strerror (errno), error);
      rk_report_file (report, _ ("Moved the other tool’s skill to %s. Uninstalling puts it back."),
                      kept[i]);
    }
  return TRUE;
}

static gboolean
put_back (const RkAccount *account, const Skill *skill, GPtrArray *report, GError **error)
{
  g_auto (GStrv) places = list_places (account, skill, "");
  g_auto (GStrv) kept = list_places (account, skill, KEPT_FOLDER);

  for (int i = 0; places[i] != NULL; i++)
    {
      if (!exists (kept[i]))
        continue;
      if (exists (places[i]))
        rk_report_file (report, _ ("Left the other tool’s skill in %s, since its place is taken."),
                        kept[i]);
      else if (!make_parent (places[i]) || g_rename (kept[i], places[i]) != 0)
        return fail_to_change (places[i], g_strerror (errno), error);
      else
        rk_report_file (report, _ ("Put back the other tool’s skill %s."), places[i]);
      remove_parents (account, kept[i]);
    }
  return TRUE;
}

/* NULL if the agent needs none. */
static char *
get_policy_path (const RkAccount *account, const Skill *skill)
{
  const char *name = rk_agent_of (account)->setup->policy_file;

  return name != NULL ? g_build_filename (account->folder, "skills", skill->name, name, NULL)
                      : NULL;
}

static gboolean
write_file (const char *path, const char *text, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!make_parent (path))
    return fail_to_change (path, g_strerror (errno), error);
  return g_file_set_contents (path, text, -1, &failure)
         || fail_to_change (path, failure->message, error);
}

static gboolean
remove_file (const RkAccount *account, const char *path, GError **error)
{
  if (g_remove (path) != 0)
    return fail_to_change (path, g_strerror (errno), error);
  remove_parents (account, path);
  return TRUE;
}

static gboolean
write_skill (const RkAccount *account, const Skill *skill, GPtrArray *report, GError **error)
{
  g_autofree char *path = get_path (account, skill);
  g_autofree char *policy_path = get_policy_path (account, skill);
  g_autofree char *before = rk_setup_read_text (path);
  g_autofree char *text = compose (skill);
  gboolean lacks_policy = policy_path != NULL && !exists (policy_path);

  if (g_strcmp0 (before, text) == 0 && !lacks_policy)
    return TRUE;
  if ((lacks_policy && !write_file (policy_path, rk_agent_of (account)->setup->policy, error))
      || !write_file (path, text, error))
    return FALSE;
  rk_report_file (report, _ ("Wrote the skill %s."), path);
  return TRUE;
}

static gboolean
remove_skill (const RkAccount *account, const Skill *skill, GPtrArray *report, GError **error)
{
  g_autofree char *path = get_path (account, skill);
  g_autofree char *policy_path = get_policy_path (account, skill);
  g_autofree char *policy = rk_setup_read_text (policy_path);
  gboolean has_own_policy =
      policy != NULL && !g_str_equal (policy, rk_agent_of (account)->setup->policy);
  Owner owner = find_owner (account, skill);

  if (owner == OWNER_USER || (owner == OWNER_REKINDLE && has_own_policy))
    rk_report_file (report, _ ("Left %s, which you have changed."),
                    owner == OWNER_USER ? path : policy_path);
  if (owner != OWNER_REKINDLE)
    return TRUE;
  if ((policy != NULL && !has_own_policy && !remove_file (account, policy_path, error))
      || !remove_file (account, path, error))
    return FALSE;
  rk_report_file (report, _ ("Removed the skill %s."), path);
  return TRUE;
}

char *
rk_setup_find_foreign_skill (const RkAccount *account)
{
  char *path = NULL;

  for (gsize i = 0; path == NULL && i < G_N_ELEMENTS (skills); i++)
    path = find_foreign (account, &skills[i]);
  return path;
}

gboolean
rk_setup_lacks_skill (const RkAccount *account)
{
  for (gsize i = 0; i < G_N_ELEMENTS (skills); i++)
    if (find_owner (account, &skills[i]) == OWNER_NOBODY)
      return TRUE;
  return FALSE;
}

GStrv
rk_setup_add_skills (const RkAccount *account, gboolean may_replace, GPtrArray *report,
                     GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (const Skill *skill = skills; skill < skills + G_N_ELEMENTS (skills); skill++)
    {
      Owner owner = find_owner (account, skill);

      if (owner == OWNER_OTHER && !may_replace)
        continue;
      if ((owner == OWNER_OTHER && !set_aside (account, skill, report, error))
          || (owner != OWNER_USER && !write_skill (account, skill, report, error)))
        return NULL;
      g_strv_builder_add (names, skill->name);
    }
  return g_strv_builder_end (names);
}

gboolean
rk_setup_remove_skills (const RkAccount *account, GPtrArray *report, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (skills); i++)
    if (!remove_skill (account, &skills[i], report, error)
        || !put_back (account, &skills[i], report, error))
      return FALSE;
  return TRUE;
}
