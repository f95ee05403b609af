#include "cli/rk-terms.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "platform/rk-file.h"

#include <glib/gi18n.h>

static gboolean
read_text (const RkTermOptions *options, char **text, GError **error)
{
  g_autoptr (GString) bytes = NULL;

  if (options->message != NULL && options->message_file != NULL)
    return rk_reject (error, _ ("Give the text either with -m or with --message-file, not both."));
  if (options->message == NULL && options->message_file == NULL)
    return TRUE;

  bytes = options->message != NULL ? g_string_new (options->message)
                                   : rk_file_read (options->message_file, RK_MESSAGE_LIMIT, error);
  *text = bytes != NULL ? rk_text_to_prompt (bytes->str, bytes->len, error) : NULL;
  return *text != NULL;
}

gboolean
rk_terms_parse (RkCli *cli, const RkTermOptions *options, RkTerms *terms, char **text,
                GError **error)
{
  if (!rk_terms_read_options (options, cli->state->now, cli->state->zone, terms, error)
      || !read_text (options, text, error))
    return FALSE;
  terms->text = *text;
  return TRUE;
}
