#include "agents/rk-program.h"

#include "core/rk-text.h"
#include "platform/rk-file.h"
#include "platform/rk-path.h"
#include "platform/rk-translation.h"
#include "platform/rk-wsl.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static const char *const proxy_variables[] = { "HTTPS_PROXY", "https_proxy", "HTTP_PROXY",
                                               "http_proxy", NULL };

static const char *const common_variables[] = { RK_HOME_VARIABLE,
                                                "PATH",
                                                "SHELL",
                                                "USER",
                                                "LANG",
                                                "LC_ALL",
                                                "TZ",
                                                "TMPDIR",
                                                "SSH_AUTH_SOCK",
                                                "XDG_RUNTIME_DIR",
                                                "XDG_CONFIG_HOME",
                                                "XDG_DATA_HOME",
                                                "XDG_CACHE_HOME",
                                                "DBUS_SESSION_BUS_ADDRESS",
                                                "SSL_CERT_FILE",
                                                "SSL_CERT_DIR",
                                                NULL };

/* Where installers and version managers put programs, under the home folder. A star stands for
 * any version. */
static const char *const install_folders[] = {
  ".local/bin",
  ".claude/local",
  ".npm-global/bin",
  ".npm-packages/bin",
  ".bun/bin",
  ".volta/bin",
  ".yarn/bin",
  ".local/share/pnpm",
  "n/bin",
  ".n/bin",
  ".nix-profile/bin",
  ".nvm/versions/node/*/bin",
  ".config/nvm/versions/node/*/bin",
  ".local/share/nvm/*/bin",
  ".local/share/fnm/node-versions/*/installation/bin",
  ".fnm/node-versions/*/installation/bin",
  ".local/share/mise/installs/node/*/bin",
  ".local/share/mise/shims",
  ".asdf/installs/nodejs/*/bin",
  ".nodenv/versions/*/bin",
  "AppData/Roaming/npm",
  "AppData/Local/Microsoft/WinGet/Links",
  "AppData/Local/Programs/OpenAI/Codex/bin",
  "scoop/shims",
  NULL,
};

static void
keep_if_newer (char **newest, const char *name, const char *parent, const char *version,
               const char *rest)
{
  g_autofree char *folder = g_build_filename (parent, version, rest, NULL);
  g_autofree char *candidate = rk_file_find_program (name, folder);
  GStatBuf known;
  GStatBuf other;

  if (candidate != NULL
      && (*newest == NULL
          || (g_stat (*newest, &known) == 0 && g_stat (candidate, &other) == 0
              && other.st_ctime > known.st_ctime)))
    rk_text_take (newest, g_steal_pointer (&candidate));
}

static char *
find_in_home (const char *name, const char *home)
{
  char *newest = NULL;

  for (gsize i = 0; home != NULL && install_folders[i] != NULL; i++)
    {
      g_auto (GStrv) halves = g_strsplit (install_folders[i], "*", 2);
      g_autofree char *parent = g_build_filename (home, halves[0], NULL);
      g_autoptr (GDir) versions = halves[1] != NULL ? g_dir_open (parent, 0, NULL) : NULL;

      if (halves[1] == NULL)
        keep_if_newer (&newest, name, parent, NULL, NULL);
      for (const char *version; versions != NULL && (version = g_dir_read_name (versions)) != NULL;)
        keep_if_newer (&newest, name, parent, version, halves[1]);
    }
  return newest;
}

static char *
locate (const RkAccount *account, const RkSettings *settings, char **environment)
{
  const char *chosen = rk_settings_get_for_agent (settings, account->agent, "path");
  char *path;

  if (*chosen != '\0')
    return rk_path_is_program (chosen) ? g_strdup (chosen) : NULL;

  path = rk_file_find_program (account->agent, g_environ_getenv (environment, "PATH"));
  if (path == NULL && rk_path_is_program (account->program))
    path = g_strdup (account->program);
  return path != NULL
             ? path
             : find_in_home (account->agent, g_environ_getenv (environment, RK_HOME_VARIABLE));
}

static GStrv
extend_path (GStrv environment, const char *more)
{
  const char *path = g_environ_getenv (environment, "PATH");
  g_autoptr (GString) joined = g_string_new (path);
  g_auto (GStrv) known = g_strsplit (joined->str, G_SEARCHPATH_SEPARATOR_S, -1);
  g_auto (GStrv) folders = g_strsplit (more != NULL ? more : "", G_SEARCHPATH_SEPARATOR_S, -1);

  for (char **folder = folders; *folder != NULL; folder++)
    if (!g_strv_contains ((const char *const *) known, *folder))
      g_string_append_printf (joined, "%s%s", joined->len > 0 ? G_SEARCHPATH_SEPARATOR_S : "",
                              *folder);
  return g_environ_setenv (environment, "PATH", joined->str, TRUE);
}

static GStrv
compose_environment (const RkAccount *account, const RkSettings *settings, char **own)
{
  const RkAgent *agent = rk_agent_of (account);
  const char *proxy = rk_settings_get (settings, RK_SETTING_PROXY);
  g_autofree char *home = g_path_get_dirname (account->folder);
  GStrv environment = rk_translation_undo (g_strdupv (own));

  /* A scheduler sets these too, but not as the user's tools expect them. */
  environment = rk_environment_pick (environment, account->environment,
                                     (const char *[]){ RK_HOME_VARIABLE, "PATH", "SHELL", NULL });
  environment = extend_path (environment, g_environ_getenv (own, "PATH"));
  for (char **kept = account->environment; kept != NULL && *kept != NULL; kept++)
    {
      g_auto (GStrv) pair = g_strsplit (*kept, "=", 2);

      environment = g_environ_setenv (environment, pair[0], pair[1], FALSE);
    }

  for (const char *const *name = proxy_variables; *proxy != '\0' && *name != NULL; name++)
    environment = g_environ_setenv (environment, *name, proxy, TRUE);
  environment = agent->clean_environment (environment, account);

  if (account->is_home)
    return g_environ_setenv (g_environ_unsetenv (environment, agent->folder_variable),
                             RK_HOME_VARIABLE, home, TRUE);
  return g_environ_setenv (environment, agent->folder_variable, account->folder, TRUE);
}

/* What Windows knows of paths, keys and logins stays outside. */
static void
enter_wsl (RkProgram *program, const char *distribution, const RkSettings *settings)
{
  const RkAgent *agent = program->agent;
  g_autofree char *folder = rk_wsl_from_windows (program->config_folder);
  g_autofree char *home = g_path_get_dirname (folder);
  g_autofree char *name = g_path_get_basename (folder);
  g_autofree char *variable = g_str_equal (name, agent->home_folder)
                                  ? g_strconcat ("HOME=", home, NULL)
                                  : g_strconcat (agent->folder_variable, "=", folder, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) shared = NULL;

  g_strv_builder_add_many (builder, RK_RUN_VARIABLE, "CLAUDE_CODE_MAX_RETRIES",
                           "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS", NULL);
  if (*rk_settings_get (settings, RK_SETTING_PROXY) != '\0')
    g_strv_builder_addv (builder, (const char **) proxy_variables);
  shared = g_strv_builder_end (builder);
  program->environment =
      rk_wsl_share_variables (program->environment, (const char *const *) shared);
  program->command = rk_wsl_compose_command (distribution, variable, install_folders, agent->name);
}

RkProgram *
rk_program_find (const RkAccount *account, const RkSettings *settings, char **environment)
{
  g_autoptr (RkProgram) program = g_new0 (RkProgram, 1);
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *self = rk_process_get_program ();
  g_autofree char *distribution = rk_wsl_get_distribution (account->folder);
  g_autofree char *folder = NULL;
  g_autofree char *path = NULL;

  program->agent = rk_agent_of (account);
  program->config_folder = g_strdup (account->folder);
  program->environment = compose_environment (account, settings, environment);
  if (distribution != NULL)
    {
      enter_wsl (program, distribution, settings);
      return g_steal_pointer (&program);
    }

  path = locate (account, settings, program->environment);
  if (path == NULL)
    return NULL;

  /* An npm launcher needs the node that lies beside it. */
  folder = g_path_get_dirname (path);
  program->environment = extend_path (program->environment, folder);

  g_strv_builder_add (command, path);
  if (g_strcmp0 (path, self) == 0)
    g_strv_builder_add_many (command, RK_STAND_IN_COMMAND, account->agent, NULL);
  program->command = g_strv_builder_end (command);
  return g_steal_pointer (&program);
}

void
rk_program_free (RkProgram *program)
{
  g_free (program->config_folder);
  g_strfreev (program->command);
  g_strfreev (program->environment);
  g_free (program);
}

GStrvBuilder *
rk_program_begin_call (const RkProgram *program)
{
  GStrvBuilder *call = g_strv_builder_new ();

  g_strv_builder_addv (call, (const char **) program->command);
  return call;
}

void
rk_call_add_option (GStrvBuilder *call, const char *option, const char *value)
{
  if (value != NULL)
    g_strv_builder_add_many (call, option, value, NULL);
}

gboolean
rk_program_run (const RkProgram *program, GStrvBuilder *call, RkChild child, RkChildResult *result,
                char **failure)
{
  g_auto (GStrv) argv = g_strv_builder_end (call);
  g_autoptr (GError) error = NULL;

  child.argv = (const char *const *) argv;
  if (child.environment == NULL)
    child.environment = program->environment;
  if (!rk_child_run (&child, result, &error))
    rk_text_set (failure, error->message);
  return error == NULL;
}

char *
rk_program_explain_silence (const RkProgram *program, const RkChildResult *result)
{
  if (result->errors->len > 0)
    return rk_text_summary (result->errors->str, 200);
  /* Translators: the placeholder is an agent, such as Codex. */
  return g_strdup_printf (_ ("%s gave no answer"), program->agent->title);
}

GStrv
rk_program_capture_environment (const RkAccount *account)
{
  const RkAgent *agent = rk_agent_of (account);
  g_auto (GStrv) clean = agent->clean_environment (g_get_environ (), account);
  GStrv kept = rk_environment_pick (NULL, clean, common_variables);

  return rk_environment_pick (rk_environment_pick_proxy (kept, clean), clean,
                              agent->kept_variables);
}

GStrv
rk_environment_pick_proxy (GStrv into, char **environment)
{
  return rk_environment_pick (
      rk_environment_pick (into, environment, proxy_variables), environment,
      (const char *[]){ "ALL_PROXY", "all_proxy", "NO_PROXY", "no_proxy", NULL });
}

GStrv
rk_environment_pick (GStrv into, char **environment, const char *const *names)
{
  for (; *names != NULL; names++)
    {
      const char *value = g_environ_getenv (environment, *names);

      if (value != NULL)
        into = g_environ_setenv (into, *names, value, TRUE);
    }
  return into;
}

GStrv
rk_environment_drop (GStrv environment, const char *const *names)
{
  for (; *names != NULL; names++)
    environment = g_environ_unsetenv (environment, *names);
  return environment;
}
