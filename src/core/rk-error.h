#pragma once

#include <glib.h>

#define RK_ERROR (rk_error_quark ())

typedef enum
{
  RK_ERROR_FAILED, /* The request made sense, but could not be carried out. */
  RK_ERROR_INPUT,  /* Something that the user gave could not be understood. */
  RK_ERROR_LATE,   /* The job is stored, and what follows on that failed. */
} RkError;

GQuark rk_error_quark (void);

/* Both set @error and return FALSE, so that a caller can return their result. */
gboolean rk_fail (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
gboolean rk_reject (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
