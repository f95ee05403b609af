#include "agents/rk-json.h"

#include "core/rk-error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define DEEPEST_NESTING 500
#define ESCAPE_LENGTH 6
#define LARGEST_NUMBER 1e15
/* No path is longer. */
#define SKIMMED_LENGTH 4096

/* The code unit of a \uXXXX escape at @p, or -1. */
static int
read_escape (const char *p)
{
  int unit = 0;

  if (p[0] != '\\' || p[1] != 'u')
    return -1;
  for (int i = 2; i < ESCAPE_LENGTH; i++)
    {
      if (!g_ascii_isxdigit (p[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (p[i]);
    }
  return unit;
}

/* json-glib 1.6 takes comments, single quotes, C's escapes and a second value, which would get past
 * mend(). Cut short there, the text is refused, with that line's number. */
static char *
cut (char *p)
{
  *p = '\0';
  return p;
}

/* Returns the end of the string that starts at @p. JavaScript cuts text in the middle of a
 * surrogate pair, and json-glib 1.6 then misreads the whole document. It also cuts at \u0000. */
static char *
mend_string (char *p)
{
  static const char replacement[ESCAPE_LENGTH] = { '\\', 'u', 'f', 'f', 'f', 'd' };

  while (*(p += strcspn (p, "\"\\")) == '\\' && p[1] != '\0')
    {
      int unit = read_escape (p);

      if (unit >= 0xd800 && unit < 0xdc00 && (read_escape (p + ESCAPE_LENGTH) & ~0x3ff) == 0xdc00)
        p += ESCAPE_LENGTH;
      else if (unit == 0 || (unit >= 0xd800 && unit < 0xe000))
        memcpy (p, replacement, sizeof replacement);
      else if (unit < 0 && strchr ("\"\\/bfnrt", p[1]) == NULL)
        return cut (p);

      p += 2;
    }
  return *p != '\0' ? p + 1 : p;
}

/* Returns FALSE if the nesting is deep enough to overflow json-glib's stack. */
static gboolean
mend (char *p)
{
  int depth = 0;

  while (*(p += strcspn (p, "\"[]{}'/#")) != '\0' && depth <= DEEPEST_NESTING)
    if (*p == '"')
      p = mend_string (p + 1);
    else if (strchr ("'/#", *p) != NULL)
      cut (p);
    else
      {
        depth += *p == '[' || *p == '{' ? 1 : -1;
        p = depth == 0 && p[1 + strspn (p + 1, RK_JSON_SPACE)] != '\0' ? cut (p) : p + 1;
      }
  return depth <= DEEPEST_NESTING;
}

static JsonNode *
follow (JsonObject *object, const char *path, GType type)
{
  const char *dot = strchr (path, '.');
  JsonNode *node;
  char name[64];

  for (; object != NULL && dot != NULL; path = dot + 1, dot = strchr (path, '.'))
    {
      g_strlcpy (name, path, MIN (sizeof name, (gsize) (dot - path) + 1));
      node = json_object_get_member (object, name);
      object = node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
    }
  node = object != NULL ? json_object_get_member (object, path) : NULL;
  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

static gboolean
check_start (const char *text, GError **error)
{
  int line = 1;

  for (; *text != '\0' && strchr (RK_JSON_SPACE, *text) != NULL; text++)
    line += *text == '\n';
  if (*text == '\0' || *text == '[')
    return rk_reject (error, _ ("it does not hold a JSON object"));
  return *text == '{' || rk_reject (error, _ ("line %d is not valid JSON"), line);
}

JsonObject *
rk_json_parse (const char *text, gsize length, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, (gssize) length);
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) failure = NULL;
  const char *start = valid + (g_str_has_prefix (valid, RK_BOM) ? strlen (RK_BOM) : 0);

  if (!check_start (start, error))
    return NULL;
  if (!mend (valid))
    {
      rk_reject (error, _ ("it is nested too deeply"));
      return NULL;
    }
  if (!json_parser_load_from_data (parser, valid, -1, &failure))
    {
      /* Only the message has the line, and the rest of it tends to mislead. */
      rk_reject (error, _ ("line %d is not valid JSON"),
                 (int) MAX (1, g_ascii_strtoll (failure->message
                                                    + strcspn (failure->message, "0123456789"),
                                                NULL, 10)));
      return NULL;
    }
  return json_node_dup_object (json_parser_get_root (parser));
}

JsonObject *
rk_json_skim (const char *text, gsize length)
{
  g_autoptr (GString) brief = g_string_new (NULL);
  const char *end = text + length;
  const char *p = text;

  while (p < end && (p = memchr (p, '"', end - p)) != NULL)
    {
      const char *start = ++p;
      const char *space;

      while (p < end && *p != '"')
        p += *p == '\\' && p + 1 < end ? 2 : 1;
      /* A space is never part of an escape, or of another character. */
      space = p - start > SKIMMED_LENGTH
                  ? memchr (start + SKIMMED_LENGTH, ' ', p - start - SKIMMED_LENGTH)
                  : NULL;
      if (space != NULL)
        {
          g_string_append_len (brief, text, space - text);
          text = p;
        }
      p += p < end;
    }
  g_string_append_len (brief, text, end - text);
  return rk_json_parse (brief->str, brief->len, NULL);
}

JsonObject *
rk_json_load (const char *path)
{
  g_autofree char *text = NULL;
  GStatBuf status;
  gsize length;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode)
      || status.st_size > RK_JSON_FILE_LIMIT || !g_file_get_contents (path, &text, &length, NULL))
    return NULL;
  return rk_json_parse (text, length, NULL);
}

JsonObject *
rk_json_object (JsonObject *object, const char *path)
{
  JsonNode *node = follow (object, path, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

JsonArray *
rk_json_array (JsonObject *object, const char *path)
{
  JsonNode *node = follow (object, path, JSON_TYPE_ARRAY);

  return node != NULL ? json_node_get_array (node) : NULL;
}

const char *
rk_json_string (JsonObject *object, const char *path)
{
  JsonNode *node = follow (object, path, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

double
rk_json_number (JsonObject *object, const char *path)
{
  JsonNode *node = follow (object, path, G_TYPE_INT64);

  if (node == NULL)
    node = follow (object, path, G_TYPE_DOUBLE);
  return node != NULL ? CLAMP (json_node_get_double (node), -LARGEST_NUMBER, LARGEST_NUMBER) : 0;
}

gboolean
rk_json_flag (JsonObject *object, const char *path)
{
  JsonNode *node = follow (object, path, G_TYPE_BOOLEAN);

  return node != NULL && json_node_get_boolean (node);
}

gboolean
rk_json_is (JsonObject *object, const char *path, const char *value)
{
  return g_strcmp0 (rk_json_string (object, path), value) == 0;
}

guint
rk_json_length (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

JsonObject *
rk_json_element (JsonArray *array, guint index)
{
  JsonNode *node = json_array_get_element (array, index);

  return JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

char *
rk_json_join_texts (JsonArray *array)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < rk_json_length (array); i++)
    {
      const char *part = rk_json_string (rk_json_element (array, i), "text");

      if (part != NULL)
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", part);
    }
  return g_string_free (text, FALSE);
}

char *
rk_json_quote (const char *text)
{
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), text);

  return rk_json_to_text (node, FALSE);
}

/* json-glib 1.6 leaves U+001F bare, which is not JSON, and U+0080 to U+009F, which a terminal
 * obeys. It also passes on a file name that is not UTF-8. */
static char *
escape_controls (const char *json)
{
  g_autofree char *valid = g_utf8_make_valid (json, -1);
  GString *safe = g_string_new (NULL);
  const char *p = valid;

  for (gsize length; p[length = strcspn (p, "\x1f\xc2")] != '\0'; p = g_utf8_next_char (p))
    {
      g_string_append_len (safe, p, (gssize) length);
      p += length;
      if (g_unichar_iscntrl (g_utf8_get_char (p)))
        g_string_append_printf (safe, "\\u%04x", g_utf8_get_char (p));
      else
        g_string_append_unichar (safe, g_utf8_get_char (p));
    }
  return g_string_free (g_string_append (safe, p), FALSE);
}

char *
rk_json_to_text (JsonNode *node, gboolean pretty)
{
  g_autoptr (JsonGenerator) generator = json_generator_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  json_generator_set_pretty (generator, pretty);
  json_generator_set_root (generator, node);
  json_generator_to_gstring (generator, text);
  return escape_controls (text->str);
}
