#include "platform/rk-locale.h"

#include "config.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>

#define INTERFACE_SCHEMA "org.gnome.desktop.interface"

/* A locale counts its weekdays from one of two dates: this Monday, or the Sunday before. */
#define MONDAY_ORIGIN 19971201

void
rk_locale_init (void)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, RK_LOCALE_FOLDER);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

GDateWeekday
rk_locale_get_first_weekday (void)
{
  const char *name = setlocale (LC_TIME, NULL);
  union
  {
    const char *text;
    guint32 number;
  } origin = { nl_langinfo (_NL_TIME_WEEK_1STDAY) };

  /* The C locale belongs to no country, so ISO 8601 decides. */
  if (g_str_equal (name, "C") || g_str_has_prefix (name, "C."))
    return G_DATE_MONDAY;
  return (*nl_langinfo (_NL_TIME_FIRST_WEEKDAY) + (origin.number == MONDAY_ORIGIN ? 6 : 5)) % 7 + 1;
}

gboolean
rk_locale_uses_12_hours (void)
{
  GSettingsSchemaSource *source = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, INTERFACE_SCHEMA, TRUE) : NULL;
  g_autoptr (GSettings) settings = schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
  g_autofree char *format =
      settings != NULL ? g_settings_get_string (settings, "clock-format") : NULL;

  return g_strcmp0 (format, "12h") == 0;
}
