#pragma once

#include <json-glib/json-glib.h>

#define RK_BOM "\xef\xbb\xbf"
#define RK_JSON_FILE_LIMIT ((goffset) 16 * 1024 * 1024)
#define RK_JSON_SPACE " \t\r\n"

/* Parses JSON from a source that cannot be trusted to be well formed. Invalid UTF-8 and halves of
 * surrogate pairs become U+FFFD. Returns NULL for anything but an object. */
JsonObject *rk_json_parse (const char *text, gsize length, GError **error);
/* The same, and quicker, for a reader that needs only the first 4 KiB of each string. */
JsonObject *rk_json_skim (const char *text, gsize length);
JsonObject *rk_json_load (const char *path);

/* These follow a dotted @path, and give NULL, 0 or FALSE if @object is NULL, a member is missing
 * or it has another type. */
JsonObject *rk_json_object (JsonObject *object, const char *path);
JsonArray *rk_json_array (JsonObject *object, const char *path);
const char *rk_json_string (JsonObject *object, const char *path);
double rk_json_number (JsonObject *object, const char *path);
gboolean rk_json_flag (JsonObject *object, const char *path);
gboolean rk_json_is (JsonObject *object, const char *path, const char *value);

guint rk_json_length (JsonArray *array);
JsonObject *rk_json_element (JsonArray *array, guint index);
/* The "text" members of the objects in @array, a line each. */
char *rk_json_join_texts (JsonArray *array);

/* @text as a JSON string, quotes included. */
char *rk_json_quote (const char *text);
char *rk_json_to_text (JsonNode *node, gboolean pretty);
