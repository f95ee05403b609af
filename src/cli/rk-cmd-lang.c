#include "cli/rk-cli.h"
#include "cli/rk-print.h"
#include "engine/rk-configure.h"
#include "platform/rk-translation.h"

#include <glib/gi18n.h>

static void
put_languages (JsonBuilder *json, const char *choice)
{
  rk_put_text (json, "setting", choice);
  rk_put_text (json, "language", rk_translation_resolve (choice)->code);
  rk_begin_array (json, "languages");
  for (const RkLanguage *language = rk_languages; language->code != NULL; language++)
    json_builder_add_string_value (json, language->code);
  json_builder_end_array (json);
}

static void
print_languages (void)
{
  g_autoptr (RkTextTable) table = rk_table_new ("  ");

  rk_table_add_row (table, 2, RK_LANGUAGE_OF_SYSTEM, _ ("Follow the system"));
  for (const RkLanguage *language = rk_languages; language->code != NULL; language++)
    rk_table_add_row (table, 2, language->code, language->name);
  rk_table_print (table);
}

static gboolean
run_lang (RkCli *cli, GError **error)
{
  const char *choice = cli->n_arguments > 0
                           ? rk_language_parse (cli->arguments[0], error)
                           : rk_settings_get (&cli->state->settings, RK_SETTING_LANGUAGE);

  if (choice == NULL
      || (cli->n_arguments > 0 && !rk_configure (cli->engine, RK_SETTING_LANGUAGE, choice, error)))
    return FALSE;
  if (cli->json != NULL)
    {
      put_languages (cli->json, choice);
      return TRUE;
    }

  rk_translation_start (choice);
  if (rk_language_find (choice) != NULL)
    /* Translators: the placeholder is a language's own name, such as English. */
    rk_print (_ ("Language: %s"), rk_translation_get_language ()->name);
  else
    rk_print (_ ("Language: %s, following the system"), rk_translation_get_language ()->name);
  if (cli->n_arguments == 0)
    print_languages ();
  return TRUE;
}

const RkCommand rk_lang_command = {
  .name = "lang",
  .usage = "lang [CODE | system]",
  .summary = N_ ("Show or choose the language"),
  .details =
      N_ ("The choice holds for the window, the command line, chat replies and\nnotifications."),
  .max_arguments = 1,
  .run = run_lang,
};
