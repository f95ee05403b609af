#pragma once

#include "core/rk-time.h"

/* The options that add, resume, edit and the chat share, as typed. */
typedef struct
{
  char *message;
  char *message_file;
  char *at;
  gboolean on_reset;
  gboolean next_window;
  char *legs;
  char *mode;
  char *fallback_model;
  char *on_model_limit;
  gboolean allow_paid;
  gboolean forbid_paid;
  char *until;
  gboolean no_until;
  gboolean hold;
  gboolean no_hold;
  gboolean use_reserve;
  gboolean keep_reserve;
  RkTime own_time; /* of the job that is being edited */
} RkTermOptions;
