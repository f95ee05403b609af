#include "agents/rk-json.h"

static void
test_odd_strings_lose_only_what_is_broken (void)
{
  static const struct
  {
    const char *json, *expected;
  } cases[] = {
    { "{\"a\":\"x\\ud83d\"}", "x\ufffd" },
    { "{\"a\":\"\\ude00y\"}", "\ufffdy" },
    { "{\"a\":\"\\ud83d\\ude00\"}", "😀" },
    { "{\"a\":\"a\\u0000b\"}", "a\ufffdb" },
    { "{\"a\":\"\\\\ud83d\"}", "\\ud83d" },
    { "{\"a\":\"\xff[\"}", "\ufffd[" },
    { "{\"a\":\"half", NULL },
    { "{\"a\":\"\\", NULL },
    { "{\"a\":\"\\ud8\"}", NULL },
    { "{\"a\":\"\\377\"}", NULL },
    { "{'a':'\\ud83d'}", NULL },
    { "{/* \" */\"a\":\"\\ud83d\"}", NULL },
    { "{\"a\":\"x\"} {\"a\":\"y\"}", NULL },
    { "\xef\xbb\xbf {\"a\":\"'/#\\/\"}\r\n", "'/#/" },
    { "[1]", NULL },
    { "", NULL },
    { "{\"a\":1}", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (JsonObject) object = rk_json_parse (cases[i].json, strlen (cases[i].json), NULL);

      g_assert_cmpstr (rk_json_string (object, "a"), ==, cases[i].expected);
    }
}

static void
test_deep_nesting_is_refused (void)
{
  g_autofree char *deep = g_strnfill (1000000, '[');

  g_assert_null (rk_json_parse (deep, strlen (deep), NULL));
}

static void
test_quoting_leaves_no_control_character (void)
{
  for (int c = 1; c < ' '; c++)
    {
      char text[] = { (char) c, '\0' };
      g_autofree char *quoted = rk_json_quote (text);
      g_autofree char *json = g_strdup_printf ("{\"a\":%s}", quoted);
      g_autoptr (JsonObject) object = rk_json_parse (json, strlen (json), NULL);

      g_assert_null (strchr (quoted, c));
      g_assert_cmpstr (rk_json_string (object, "a"), ==, text);
    }
}

static void
test_skimming_keeps_the_start_of_each_string (void)
{
  static const char *const pieces[] = { " ", "\"", "\\", "\n", "\001", "é", "😀", "word", "\": " };

  for (int round = 0; round < 50; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      gsize length = g_test_rand_int_range (0, 20000);
      g_autofree char *quoted = NULL;
      g_autofree char *json = NULL;
      g_autoptr (JsonObject) object = NULL;
      const char *kept;

      while (text->len < length)
        g_string_append (text, pieces[g_test_rand_int_range (0, G_N_ELEMENTS (pieces))]);
      quoted = rk_json_quote (text->str);
      json = g_strdup_printf ("{\"a\":%s,\"b\":{\"c\":%s},\"d\":\"end\"}", quoted, quoted);
      object = rk_json_skim (json, strlen (json));
      kept = rk_json_string (object, "b.c");

      g_assert_cmpstr (rk_json_string (object, "d"), ==, "end");
      g_assert_true (g_str_has_prefix (text->str, kept));
      g_assert_cmpuint (strlen (kept), >=, MIN (text->len, 2000));
      g_assert_cmpuint (strlen (kept), <, 5000);
      g_assert_null (rk_json_skim (json, g_test_rand_int_range (0, (int) strlen (json))));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/odd-strings-lose-only-what-is-broken",
                   test_odd_strings_lose_only_what_is_broken);
  g_test_add_func ("/json/deep-nesting-is-refused", test_deep_nesting_is_refused);
  g_test_add_func ("/json/quoting-leaves-no-control-character",
                   test_quoting_leaves_no_control_character);
  g_test_add_func ("/json/skimming-keeps-the-start-of-each-string",
                   test_skimming_keeps_the_start_of_each_string);
  return g_test_run ();
}
