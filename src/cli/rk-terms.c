#include "cli/rk-terms.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "core/rk-time-parse.h"
#include "platform/rk-file.h"

#include <glib/gi18n.h>

#define MOST_LEGS 100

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
  *terms = (RkTerms){ .on_reset = options->on_reset,
                      .next_window = options->next_window,
                      .mode = options->mode,
                      .fallback_model = options->fallback_model,
                      .on_model_limit = options->on_model_limit };

  if ((options->at != NULL) + options->on_reset + options->next_window > 1)
    return rk_reject (error, _ ("Give only one of --at, --on-reset and --next-window."));
  if (options->allow_paid && options->forbid_paid)
    return rk_reject (error, _ ("Give only one of --allow-paid and --no-paid."));
  if (options->allow_paid || options->forbid_paid)
    terms->paid = options->allow_paid ? RK_PAID_ALLOW : RK_PAID_FORBID;

  if ((options->at != NULL
       && !rk_time_parse (options->at, cli->state->now, cli->state->zone, RK_PARSE_DEFAULT,
                          &terms->at, error))
      || (options->legs != NULL
          && !rk_text_to_number (options->legs, "--legs", 1, MOST_LEGS, &terms->legs, error))
      || !read_text (options, text, error))
    return FALSE;
  terms->text = *text;
  return TRUE;
}
