#include "core/rk-error.h"

G_DEFINE_QUARK (rk_error, rk_error)

gboolean
rk_fail (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (RK_ERROR, RK_ERROR_FAILED, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
rk_reject (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (RK_ERROR, RK_ERROR_INPUT, format, arguments));
  va_end (arguments);
  return FALSE;
}
