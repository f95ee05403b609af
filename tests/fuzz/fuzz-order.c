#include "fuzz.h"

#include "core/rk-order.h"

/* The values and the message are cut from the prompt as they were typed, and do not overlap. */
static void
check_parts (const char *prompt, const RkOrder *order)
{
  const RkTermOptions *options = &order->options;
  const char *values[] = { options->at,
                           options->until,
                           options->legs,
                           options->fallback_model,
                           options->on_model_limit,
                           order->unclear_time };
  g_autofree char *head = NULL;

  g_assert_true (g_str_has_suffix (prompt, order->text));
  head = g_strndup (prompt, strlen (prompt) - strlen (order->text));
  fuzz_assert_utf8 (order->text);
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_assert_true (values[i] == NULL || strstr (head, values[i]) != NULL);
      fuzz_assert_utf8 (values[i]);
    }
  /* No prompt widens what a job may do. */
  g_assert_false (options->allow_paid || options->mode != NULL || options->message_file != NULL);
}

/* After a quoted time, nothing is taken for a command. */
static void
check_as_message (const char *text)
{
  g_autofree char *message = g_strconcat ("x", text, NULL);
  g_autofree char *prompt = g_strconcat ("$delay at \"9:00\" ", message, NULL);
  g_auto (RkOrder) order = rk_order_parse (prompt, '$', FUZZ_NOW);

  g_assert_cmpint (order.verb, ==, RK_ORDER_DELAY);
  g_assert_cmpstr (order.options.at, ==, "9:00");
  g_assert_cmpstr (order.text, ==, message);
}

static void
check (const char *text, gsize length, GRand *random)
{
  /* As rk_json_parse() leaves a hook's input. */
  g_autofree char *prompt = g_utf8_make_valid (text, -1);
  g_auto (RkOrder) order = rk_order_parse (prompt, '/', fuzz_pick_time (random));
  gboolean has_text = order.verb == RK_ORDER_DELAY || order.verb == RK_ORDER_EDIT;

  g_assert_true (order.verb == RK_ORDER_NONE || strchr (prompt, '/') != NULL
                 || strstr (prompt, "自动档") != NULL);
  g_assert_cmpint (order.text != NULL, ==, has_text);
  g_assert_cmpint (order.job != NULL, ==,
                   order.verb >= RK_ORDER_EDIT && order.verb <= RK_ORDER_RETRY);
  g_assert_true (order.job == NULL || order.job[strspn (order.job, "0123456789abcdef")] == '\0');
  if (has_text)
    check_parts (prompt, &order);
  check_as_message (prompt);
}

const FuzzTarget fuzz_target = { "order", 2000, check };
