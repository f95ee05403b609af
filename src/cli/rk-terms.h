#pragma once

#include "cli/rk-cli.h"
#include "engine/rk-queue.h"

/* clang-format off */
#define RK_TEXT_AND_TIME_OPTIONS(options) \
  RK_OPTION ("message", 'm', &(options).message, N_ ("The text"), N_ ("TEXT")), \
  RK_OPTION ("message-file", 'f', &(options).message_file, \
             N_ ("A file with the text, or - for standard input"), N_ ("FILE")), \
  RK_OPTION ("at", 0, &(options).at, N_ ("Go then, or when quota is back after that"), N_ ("TIME")), \
  RK_FLAG ("on-reset", 0, &(options).on_reset, N_ ("Go as soon as there is quota")), \
  RK_FLAG ("next-window", 0, &(options).next_window, \
           N_ ("Wait for the reset, even with quota left"))

#define RK_RUN_OPTIONS(options) \
  RK_OPTION ("legs", 0, &(options).legs, N_ ("How many windows it may work through"), "N"), \
  RK_OPTION ("permission-mode", 0, &(options).mode, \
             N_ ("Use this mode, and not the session’s"), N_ ("MODE")), \
  RK_OPTION ("fallback-model", 0, &(options).fallback_model, \
             N_ ("Switch to this at a model’s weekly limit"), N_ ("MODEL")), \
  RK_OPTION ("on-model-limit", 0, &(options).on_model_limit, \
             N_ ("Or else wait for that reset, or stop"), "wait|stop"), \
  RK_OPTION ("until", 0, &(options).until, N_ ("Stop then, finished or not"), N_ ("TIME")), \
  RK_FLAG ("hold", 0, &(options).hold, N_ ("Wait for a preheat rather than move its reset")), \
  RK_FLAG ("no-hold", 0, &(options).no_hold, N_ ("Never wait for a preheat, in any leg")), \
  RK_FLAG ("use-reserve", 0, &(options).use_reserve, \
           N_ ("Let every leg use the last of the week")), \
  RK_FLAG ("allow-paid", 0, &(options).allow_paid, N_ ("Let it spend paid credits"))
/* clang-format on */

/* Fills @terms, whose text is then owned by @text. */
gboolean rk_terms_parse (RkCli *cli, const RkTermOptions *options, RkTerms *terms, char **text,
                         GError **error);
