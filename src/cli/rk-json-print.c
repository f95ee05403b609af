#include "agents/rk-json.h"
#include "cli/rk-cli.h"

#define ITEM_START "\n    "

/* Leaves @json empty. */
static char *
take_text (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json);

  json_builder_reset (json);
  return rk_json_to_text (root, TRUE);
}

void
rk_cli_begin_list (RkCli *cli, const char *name)
{
  g_autofree char *head = NULL;

  rk_begin_array (cli->json, name);
  head = take_text (json_builder_end_object (json_builder_end_array (cli->json)));
  fwrite (head, 1, strrchr (head, '[') + 1 - head, stdout);
  cli->item_separator = "";
}

void
rk_cli_print_item (RkCli *cli)
{
  g_autofree char *text = take_text (cli->json);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  fputs (cli->item_separator, stdout);
  for (char **line = lines; *line != NULL; line++)
    {
      fputs (ITEM_START, stdout);
      fputs (*line, stdout);
    }
  cli->item_separator = ",";
}

void
rk_cli_print_json (RkCli *cli)
{
  g_autofree char *text =
      cli->item_separator == NULL ? take_text (json_builder_end_object (cli->json)) : NULL;

  puts (text != NULL ? text : "\n  ]\n}");
}
