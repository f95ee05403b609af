#pragma once

#include "core/rk-gear.h"
#include "core/rk-term-options.h"

typedef enum
{
  RK_ORDER_NONE, /* It is an ordinary prompt. */
  RK_ORDER_HELP,
  RK_ORDER_DELAY,
  RK_ORDER_LIST,
  RK_ORDER_EDIT,
  RK_ORDER_CANCEL,
  RK_ORDER_RETRY,
  RK_ORDER_GEAR,
  RK_ORDER_STATUS,
  RK_ORDER_LOG,
  RK_ORDER_ALLOW_CLOSE,
  RK_ORDER_UNINSTALL,
} RkVerb;

/* A command that was typed into a chat. */
typedef struct
{
  RkVerb verb;
  char *text;            /* as it was typed, or NULL */
  RkTermOptions options; /* those that came before the text */
  char *unclear_time;    /* one whose last word may as well be the first of the text, or NULL */
  char
      *refused_option; /* one that only the command line takes, and the text begins with, or NULL */
  char *job;
  RkScope scope;
  RkGearValue value;
} RkOrder;

/* @sigil starts a command in this agent's chat. @now helps to tell a time from a text. */
RkOrder rk_order_parse (const char *prompt, char sigil, RkTime now);
void rk_order_clear (RkOrder *order);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkOrder, rk_order_clear)
