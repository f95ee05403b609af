#include "agents/codex/rk-codex-private.h"

#include "config.h"
#include "platform/rk-path.h"

#define TIMEOUT_SECONDS 20

/* A thread's queue is among the parts that are called experimental. */
#define GREETING                                                                                   \
  "{\"id\":\"initialize\",\"method\":\"initialize\",\"params\":{\"clientInfo\":{\"name\":"         \
  "\"rekindle\",\"version\":\"" RK_VERSION "\"},\"capabilities\":{\"experimentalApi\":true}}}\n"   \
  "{\"method\":\"initialized\"}\n"

typedef struct
{
  JsonObject *answers;
  guint n_wanted;
} Exchange;

static gboolean
take_line (const char *line, gsize length, gpointer data)
{
  Exchange *exchange = data;
  g_autoptr (JsonObject) message = rk_json_parse (line, length, NULL);
  const char *id = rk_json_string (message, "id");

  /* The server's own notifications and requests have a method. */
  if (id != NULL && rk_json_string (message, "method") == NULL)
    json_object_set_object_member (exchange->answers, id, json_object_ref (message));
  return json_object_get_size (exchange->answers) < exchange->n_wanted;
}

JsonObject *
rk_codex_ask (const RkProgram *program, const char *folder, const char *config,
              const RkCodexQuestion *questions)
{
  g_autoptr (GStrvBuilder) call = rk_program_begin_call (program);
  g_autoptr (GString) input = g_string_new (GREETING);
  g_auto (RkChildResult) result = { 0 };
  g_autofree char *failure = NULL;
  Exchange exchange = { .answers = json_object_new (), .n_wanted = 1 };
  /* At the end of its input it exits without answering. */
  RkChild child = { .folder = folder,
                    .holds_input = TRUE,
                    .timeout_seconds = TIMEOUT_SECONDS,
                    .on_line = take_line,
                    .data = &exchange };

  for (; questions->method != NULL; questions++, exchange.n_wanted++)
    g_string_append_printf (input, "{\"id\":\"%s\",\"method\":\"%s\",\"params\":%s}\n",
                            questions->method, questions->method, questions->params);
  child.input = input->str;
  g_strv_builder_add (call, "app-server");
  rk_call_add_option (call, "--config", config);

  if (rk_program_run (program, call, child, &result, &failure)
      && json_object_get_size (exchange.answers) < exchange.n_wanted)
    failure = rk_program_explain_silence (program, &result);
  if (failure != NULL)
    json_object_set_string_member (exchange.answers, "failure", failure);
  return exchange.answers;
}

JsonObject *
rk_codex_ask_quota (const RkProgram *program, const char *folder)
{
  return rk_codex_ask (program, folder, NULL,
                       (RkCodexQuestion[]){ RK_CODEX_ASK_QUOTA, RK_CODEX_END });
}

JsonArray *
rk_codex_get_hooks (JsonObject *answers)
{
  JsonArray *places = rk_json_array (answers, "hooks/list.result.data");

  return rk_json_length (places) > 0 ? rk_json_array (rk_json_element (places, 0), "hooks") : NULL;
}

/* No command of Codex's stops a turn that another has begun. */
char *
rk_codex_compose_interrupt (const RkAccount *account, const char *session, const char *turn,
                            char **socket)
{
  g_autofree char *link =
      g_build_filename (account->folder, "app-server-control", "app-server-control.sock", NULL);
  g_autofree char *quoted = rk_json_quote (turn);

  /* The link's own path may be too long for a socket's. */
  *socket = rk_path_resolve (link);
  return g_strdup_printf (GREETING "{\"id\":\"stop\",\"method\":\"turn/interrupt\","
                                   "\"params\":{\"threadId\":\"%s\",\"turnId\":%s}}\n",
                          session, quoted);
}
